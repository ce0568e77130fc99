"""Who wrote what a publish brought, in the audit trail and in a note's versions."""

import subprocess

import pytest

from reader_service.publishing.audit import MOST_COMMITS
from reader_service.sync.run import sync
from site_builder.snapshot.rollback import release_hold, roll_back
from tests.reader_service.backup.test_backup import fresh_clone, succeeds
from tests.reader_service.services import API, serving
from tests.reader_service.sync.test_clashes import diverged, publisher, settle
from tests.reader_service.web.dashboard.team import save, submit
from tests.reader_service.web.dashboard.team import write as post
from tests.workspaces import access_file, git, make_workspace, write

pytestmark = pytest.mark.slow

NOTES = {
    **dict.fromkeys(("a.md", "b.md", "HR/pay.md", "private/diary.md"), "First"),
    "../manifests/access.json": access_file(("HR/**", ["hr"])),
}
INTERNAL = {"documents": ["**/*.md"], "exclude": ["private/**"]}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """`ann` reads everything, and `bob` all but HR."""
    root = make_workspace(tmp_path_factory.mktemp("trail") / "ws", NOTES, {"documents": []}, INTERNAL)
    with serving(root) as service:
        service.ann = service.user("ann", "read", "write", "publish", groups=["hr"])
        service.bob = service.user("bob", "read", "write", "publish")
        yield service


def commit(root, author, message, *paths):
    write(root / "content", dict.fromkeys(paths, f"# {len(git(root, 'rev-list', '--all'))}"))
    git(root, "add", "-A")
    git(root, "commit", "-q", f"--author={author} <someone@example.org>", "-m", message)


def trail(user, **query):
    return user.get(f"{API}/audit", params=query).raise_for_status().json()["entries"]


def versions(user, path):
    return user.get(f"{API}/versions", params={"path": path}).raise_for_status().json()


def told(holder):
    return [(each["authors"], each["message"]) for each in holder["commits"]]


def publish(user, message, *drafts):
    chosen = [{name: draft[name] for name in ("path", "draft_revision", "user") if name in draft} for draft in drafts]
    post(user, "publish", drafts=chosen, message=message)


def test_a_sync_lists_its_commits_and_a_version_those_that_changed_its_note(service):
    commit(service.root, "Cy", "Start\n\nWhy.\n\nCo-authored-by: 李雷 <li@example.org>", "a.md", "计划.md")
    commit(service.root, "Di", "/Go on", "b.md", ".obsidian/workspace.json")
    sync(service.workspace)
    first, second = (["Cy", "李雷"], "Start\n\nWhy."), (["Di"], "/Go on")
    entry = trail(service.bob)[0]
    assert (told(entry), entry["authors"]) == ([second, first], ["Di", "Cy", "李雷"])
    assert entry["commits"][0]["files"] == ["content/b.md"]
    for path, wanted in (("a.md", first), ("计划.md", first), ("b.md", second)):
        assert told(versions(service.bob, path)["items"][0]) == [wanted]


def test_a_message_takes_every_file_of_its_commit_to_read(service):
    commit(service.root, "Cy", "Open", "a.md")
    commit(service.root, "Di", "Walrus gets a raise", "a.md", "HR/pay.md")
    commit(service.root, "Ed", "Narwhal in my diary", "a.md", "private/diary.md")
    commit(service.root, "Fay", "Narwhal alone", "private/diary.md")
    sync(service.workspace)
    inside = [(["Ed"], ""), (["Di"], "Walrus gets a raise"), (["Cy"], "Open")]
    for user, wanted in ((service.ann, inside), (service.bob, inside[2:])):
        assert told(trail(user)[0]) == told(versions(user, "a.md")["items"][0]) == wanted
    assert trail(service.bob)[0]["authors"] == ["Cy"]


def test_withdrawing_a_note_withdraws_the_messages_about_it_and_the_reason(service):
    commit(service.root, "Cy", "Plan the merger", "b.md", "merger.md")
    sync(service.workspace)
    assert "merger" in str(versions(service.ann, "b.md"))
    withdrawn = {"version": 1, **INTERNAL, "exclude": ["private/**", "merger.md"]}
    write(service.root, {"manifests/internal-documents.json": withdrawn})
    commit(service.root, "Cy", "Hide the merger", "b.md")
    sync(service.workspace)
    for user in (service.ann, service.bob):
        assert "merger" not in str([trail(user), versions(user, "b.md")])


def test_a_merge_counts_for_no_note_that_it_only_passes_on(service):
    publish(service.ann, "From the web", save(service.ann, "web.md", "Web"))
    git(service.root, "switch", "-q", "-c", "side")
    commit(service.root, "Cy", "On a branch", "a.md")
    git(service.root, "switch", "-q", "main")
    commit(service.root, "Di", "Meanwhile", "b.md")
    git(service.root, "merge", "-q", "-m", "Take the branch", "side")
    sync(service.workspace)
    assert {message for _, message in told(trail(service.bob)[0])} == {"Take the branch", "Meanwhile", "On a branch"}
    assert told(versions(service.bob, "a.md")["items"][0]) == [(["Cy"], "On a branch")]


def test_a_commit_in_the_working_copy_is_listed_with_the_publish_that_takes_it_along(service):
    copy = service.workspace.state / "source"
    commit(copy, "Cy", "Backup", "direct.md")
    commit(copy, "Cy", "Walrus", "HR/direct.md")
    publish(service.ann, "Mine", save(service.ann, "web.md", "Again"))
    entry = trail(service.bob)[0]
    assert (entry["message"], told(entry)) == ("Mine", [(["Cy"], "Backup")])
    assert entry["files"] == ["content/web.md", "content/direct.md"]
    assert told(versions(service.bob, "direct.md")["items"][0]) == [(["Cy"], "Backup")]
    assert told(versions(service.bob, "web.md")["items"][0]) == [(["ann"], "Mine")]


def test_a_submitters_note_goes_where_the_message_goes(service):
    def submitted(note):
        return submit(service.bob, "web.md", note, note) | {"user": service.accounts.named("bob").id}

    publish(service.ann, "Reviewed", submitted("Please check"))
    note = {"author": "bob", "text": "Please check", "paths": ["web.md"]}
    version = versions(service.bob, "web.md")["items"][0]
    assert (version["publisher"], version["authors"]) == ("ann", ["bob"])
    assert trail(service.bob)[0]["notes"] == version["notes"] == [note]
    publish(service.ann, "Both", submitted("Goes with the other"), save(service.ann, "HR/pay.md", "More"))
    for user, count in ((service.ann, 1), (service.bob, 0)):
        assert len(trail(user)[0]["notes"]) == len(versions(user, "web.md")["items"][0]["notes"]) == count


def test_a_long_sync_lists_the_newest_and_still_names_each_notes_author(service):
    def one(number):
        path = "early.md" if number == 0 else "b.md"
        parent = "" if number else "from refs/heads/main^0\n"
        head = f"commit refs/heads/main\ncommitter Bot <b@example.org> {1_700_000_000 + number} +0000\n"
        return f"{head}data 4\n{number:04}\n{parent}M 644 inline content/{path}\ndata 4\n{number:04}\n"

    stream = "".join(map(one, range(MOST_COMMITS + 50)))
    subprocess.run(["git", "fast-import", "--quiet"], cwd=service.root, input=stream.encode(), check=True)
    git(service.root, "reset", "-q", "--hard")
    sync(service.workspace)
    entry = trail(service.ann)[0]
    assert (len(entry["commits"]), entry["more_commits"]) == (MOST_COMMITS, True)
    assert told(versions(service.ann, "early.md")["items"][0]) == [(["Bot"], "0000")]


def test_rollbacks_stand_in_their_place_on_every_page_and_name_no_hidden_note(service):
    store, publications = service.workspace.store(), service.workspace.publications()
    old = service.snapshot_id
    new = service.publish({"content/a.md": "Bad", "content/HR/new.md": "Bad"})
    for _ in range(2):
        roll_back(store, publications, old)
    assert [each["kind"] for each in versions(service.bob, "a.md")["rollbacks"]] == ["rollback"]
    for _ in range(2):
        release_hold(publications)
    service.publish({"content/a.md": "Good"})
    entries = trail(service.bob, limit=5)
    assert [entry["kind"] for entry in entries] == ["sync", "release", "rollback", "sync", "sync"]
    assert [(entry["snapshot_id"], entry["files"]) for entry in entries[1:3]] == [
        (new, ["content/a.md"]),
        (old, ["content/a.md"]),
    ]
    assert versions(service.bob, "b.md")["rollbacks"] == []
    for user in (service.ann, service.bob):
        paged, query = [], {"limit": 1}
        for _ in entries:
            page = user.get(f"{API}/audit", params=query).json()
            paged, query = paged + page["entries"], query | {"cursor": page["next_cursor"]}
        assert paged == trail(user, limit=5)


def test_a_commit_in_another_encoding_or_from_a_shallow_clone_misleads_nobody(root, tmp_path):
    write(root, {"content/a.md": "Second"})
    (tmp_path / "message").write_bytes("计划\r\n\r\nCo-Authored-By: 李雷 <li@example.org>\r\n".encode("gbk"))
    git(root, "-c", "i18n.commitEncoding=GBK", "commit", "-qa", "--cleanup=verbatim", "-F", str(tmp_path / "message"))
    git(tmp_path, "clone", "-q", "--depth=2", root.as_uri(), "shallow")
    with serving(fresh_clone(tmp_path / "shallow", tmp_path / "clone")) as service:
        reader = service.user("reader", "read")
        ((authors, message),) = told(versions(reader, "a.md")["items"][0])
        assert (authors[1:], message) == (["李雷"], "计划")
        assert told(versions(reader, "old/b.md")["items"][0]) == []


@pytest.mark.one_database
def test_upstreams_commits_are_listed_while_a_clash_waits_and_when_it_is_settled(tmp_path):
    start = dict.fromkeys(("a.md", "b.md", "c.md"), "One")
    root, _ = diverged(tmp_path, start, {"a.md": "Ours", "b.md": "Ours"}, dict.fromkeys(start, "Theirs"))
    with publisher(root) as web:
        (theirs,) = versions(web, "c.md")["items"][0]["commits"]
        for path in ("a.md", "b.md"):
            settle(web, path, text="Both").raise_for_status()
            settled, upstream = versions(web, path)["items"][0]["commits"]
            assert (settled["authors"], upstream["revision"]) == (["web"], theirs["revision"])


@pytest.mark.one_database
def test_a_backup_holds_the_commits_and_the_rollbacks(root, tmp_path):
    with serving(root) as service:
        first = service.snapshot_id
        service.publish({"content/a.md": "Second"})
        roll_back(service.workspace.store(), service.workspace.publications(), first)
        before = trail(service.user("ann", "read", "publish"))
    assert [(entry["kind"], len(entry["commits"])) for entry in before] == [("rollback", 0), ("sync", 1), ("sync", 1)]
    succeeds(root, "backup", tmp_path / "saved.zip")
    succeeds(clone := fresh_clone(root, tmp_path / "clone"), "restore", tmp_path / "saved.zip")
    with serving(clone, publish=False) as service:
        assert trail(service.sign_in("ann")) == before
