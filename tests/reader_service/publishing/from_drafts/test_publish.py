import unicodedata
import uuid

import pytest

from reader_service.drafts import rows
from reader_service.drafts.model import Upload
from reader_service.working_copy import atomic_replacement
from site_builder.snapshot.model import sha256
from site_builder.snapshot.rollback import roll_back
from tests.reader_service.publishing.authors import (
    GRANTS,
    assert_in_agreement,
    digest,
    draft,
    eventually,
    publish,
    refused,
    request,
    save,
)
from tests.reader_service.publishing.faults import after
from tests.reader_service.services import API, serving
from tests.reader_service.sync.syncing import COPY, published, served_text
from tests.workspaces import commit, files_in, git, make_workspace, write

BASE = "one\n\ntwo\n\nthree\n"
ONE, TWO, THREE = (BASE.replace(word, word.upper()) for word in BASE.split())


@pytest.fixture
def service(serve):
    return serve({"a.md": BASE, "b.md": "B"})


@pytest.fixture
def ann(service):
    return service.user("ann", *GRANTS)


@pytest.fixture
def copy(service):
    return service.root / COPY


def test_drafts_go_out_as_one_commit_once_and_without_what_others_staged(service, ann, copy):
    write(copy, {"staged.txt": "S"})
    git(copy, "add", "staged.txt")
    body = request(save(ann, "a.md", ONE, BASE), save(ann, "b.md", "C", "B"))
    record = ann.post(f"{API}/publish", json=body).json()
    assert record == {
        "operation_id": body["operation_id"],
        "state": "succeeded",
        "snapshot_id": service.snapshot_id,
        "revision": git(copy, "rev-parse", "HEAD"),
    }
    assert git(copy, "show", "--name-only", "--format=%an %s").split("\n") == [
        "ann Edit",
        "",
        "content/a.md",
        "content/b.md",
    ]
    assert git(copy, "status", "--porcelain") == "A  staged.txt"
    address = f"{API}/operations/{body['operation_id']}"
    assert ann.post(f"{API}/publish", json=body).json() == ann.get(address).json() == record
    refused(ann.post(f"{API}/publish", json=body | {"message": "Other"}), 409, "operation_reused")
    refused(service.user("bob", *GRANTS).get(address), 404, "not_found")
    assert publish(ann, save(ann, "b.md", "C", "C")).json()["revision"] == record["revision"]


@pytest.mark.slow
def test_a_publisher_publishes_submitted_drafts_in_their_writers_names(service, ann, copy):
    entries = []
    for name, path, began_from in (("bob", "a.md", BASE), ("cy", "b.md", "B")):
        writer = service.user(name, "read", "write")
        entry = save(writer, path, name, began_from)
        entries.append(entry | {"user": service.accounts.named(name).id})
        refused(publish(ann, entries[-1]), 409, "draft_conflict")
        writer.post(f"{API}/draft/submit", json=entry | {"operation_id": str(uuid.uuid4())})
    assert publish(ann, *entries).status_code == 200
    assert git(copy, "log", "-1", "--format=%an %cn %(trailers)").startswith("bob ann Co-authored-by: cy <")
    refused(publish(ann, *entries), 409, "draft_conflict")
    page = ann.get(f"{API}/audit", params={"limit": 1}).json()
    assert [(e["publisher"], e["authors"], e["files"]) for e in page["entries"]] == [
        ("ann", ["bob", "cy"], ["content/a.md", "content/b.md"])
    ]
    rest = ann.get(f"{API}/audit", params={"cursor": page["next_cursor"]}).json()
    assert ([entry["kind"] for entry in rest["entries"]], rest["next_cursor"]) == (["sync"], None)


@pytest.mark.parametrize("committed", [True, False])
@pytest.mark.slow
def test_a_changed_source_is_a_conflict_until_the_author_saves_against_it(service, ann, copy, committed):
    entry = save(ann, "a.md", ONE, BASE)
    (commit if committed else write)(copy, {"content/a.md": THREE})
    details = refused(publish(ann, entry), 409, "source_conflict")
    merged = ONE.replace("three", "THREE")
    conflict = {"path": "a.md", "base": BASE, "theirs": THREE, "ours": ONE, "merged": merged, "clean": True}
    assert details.pop("conflicts") == [details] == [conflict | {"source_sha256": digest(THREE)}]
    assert publish(ann, save(ann, "a.md", merged, THREE)).status_code == 200
    assert_in_agreement(service.root)
    assert THREE.strip() in [git(copy, "show", f"{c}:content/a.md") for c in git(copy, "rev-list", "--all").split()]


@pytest.mark.slow
def test_a_deleted_source_and_a_new_note_that_now_exists_are_conflicts(ann, copy):
    entries = save(ann, "a.md", ONE, BASE), save(ann, "new.md", "mine", None)
    write(copy, {"content/a.md": None, "content/new.md": "yours"})
    conflicts = refused(publish(ann, *entries), 409, "source_conflict")["conflicts"]
    assert [(conflict["theirs"], conflict["clean"]) for conflict in conflicts] == [(None, False), ("yours", False)]


def test_a_conflict_never_shows_a_file_outside_the_manifests(serve):
    listed = {"documents": ["a.md"]}
    service = serve({"a.md": "A"}, public=listed, internal=listed)
    ann = service.user("ann", *GRANTS)
    write(service.root / COPY, {"content/diary.md": "walrus"})
    answer = publish(ann, save(ann, "diary.md", "mine", None))
    refused(answer, 409, "source_conflict")
    assert "walrus" not in answer.text
    assert digest("walrus") not in answer.text


@pytest.mark.parametrize("moment", ["during the build", "just before the swap", "just before a swap that is cut short"])
@pytest.mark.slow
def test_a_file_that_obsidian_saves_during_a_publish_stays_and_reverts_nothing(service, ann, copy, moment):
    saves, exchange = [THREE], atomic_replacement.exchange

    def obsidian_saves():
        if saves:
            write(copy, {"content/a.md": saves.pop()})

    def swap(*paths):
        is_first = bool(saves)
        obsidian_saves()
        exchange(*paths)
        if is_first and "cut short" in moment:
            raise OSError

    with pytest.MonkeyPatch.context() as patch:
        if moment == "during the build":
            after("publishing.publish._build", obsidian_saves, patch.setattr)
        else:
            patch.setattr(atomic_replacement, "exchange", swap)
        assert publish(ann, save(ann, "a.md", ONE, BASE)).status_code == 200
    assert (served_text(service.root), (copy / "content/a.md").read_text()) == (ONE, THREE)
    details = refused(publish(ann, save(ann, "a.md", ONE.replace("two", "TWO"), ONE)), 409, "source_conflict")
    assert details["merged"] == BASE.upper()
    assert publish(ann, save(ann, "a.md", details["merged"], details["theirs"])).status_code == 200
    assert_in_agreement(service.root)


def test_the_plan_and_the_refusals_agree_on_errors_and_on_what_becomes_public(serve):
    service = serve({"a.md": "A", "secret.png": b"picture"}, config="")
    ann, before = service.user("ann", *GRANTS), published(service.root)
    broken = save(ann, "new.md", "[[nowhere]]", None)
    plan = ann.post(f"{API}/publish/plan", json={"drafts": [broken]}).json()
    assert refused(publish(ann, broken), 422, "validation_failed")["diagnostics"] == plan["diagnostics"] != []
    entry = save(ann, "new.md", "![[secret.png]]", None)
    plan = ann.post(f"{API}/publish/plan", json={"drafts": [entry]}).json()
    assert (plan["ready"], plan["files"]) == (True, [{"path": "content/new.md", "change": "added"}])
    assert plan["pages"] == [{"path": "new.md", "public": True}]
    paths = refused(publish(ann, entry, confirm_public=["new.md"]), 409, "exposure_unconfirmed")["paths"]
    assert paths == plan["becomes_public"] == ["new.md", "secret.png"]
    assert (published(service.root), draft(ann, "new.md")["markdown"]) == (before, "![[secret.png]]")
    assert publish(ann, entry, confirm_public=paths).status_code == 200
    assert_in_agreement(service.root)


@pytest.mark.slow
def test_a_commit_keeps_modes_unicode_forms_and_line_ends(tmp_path):
    name = unicodedata.normalize("NFD", "café/é.md")
    root = make_workspace(tmp_path / "ws", {name: "A\r\n", "b.md": "B\n"})
    (root / "content" / name).chmod(0o755)
    commit(root, {".gitattributes": "b.md text eol=crlf\n"})
    with serving(root) as service:
        ann = service.user("ann", *GRANTS)
        entries = save(ann, "café/é.md", "C\n", "A\r\n"), save(ann, "b.md", "D\n", "B\n")
        assert publish(ann, *entries).status_code == 200
    assert git(root / COPY, "show", "--summary", "--format=") == ""
    assert [(root / COPY / "content" / file).read_bytes() for file in (name, "b.md")] == [b"C\r\n", b"D\r\n"]
    assert_in_agreement(root)


@pytest.mark.slow
def test_the_deployed_site_follows_publishes_and_rollbacks(serve):
    service = serve({"index.md": "walrus"}, config='[site]\ndeploy_dir = "../www"\n')
    ann, first, page = service.user("ann", *GRANTS), service.snapshot_id, service.root.parent / "www/index.html"
    assert publish(ann, save(ann, "index.md", "narwhal", "walrus")).status_code == 200
    eventually(lambda: page.exists() and "narwhal" in page.read_text())
    with service.workspace.locked():
        roll_back(service.workspace.store(), service.workspace.publications(), first)
    eventually(lambda: "walrus" in page.read_text())


@pytest.mark.slow
def test_an_upload_a_rename_and_a_deletion_reach_the_working_copy_together(serve):
    service = serve({"a.md": "[[b]]", "old/b.md": "B", "c.md": "C"}, public={"documents": []})
    ann, picture = service.user("ann", *GRANTS), b"\x89PNG\r\n\x1a\n" + bytes(32)
    entries = [save(ann, "new.md", "![[p.png]]", None)]
    with service.database.write() as connection:
        user_id = service.accounts.named("ann").id
        rows.add_upload(connection, Upload(user_id, "p.png", sha256(picture), len(picture)), [picture])
    for action, fields in (("rename", {"path": "old/b.md", "new_path": "d.md"}), ("delete", {"path": "c.md"})):
        body = {"operation_id": str(uuid.uuid4()), "draft_revision": 0, **fields}
        saved = ann.post(f"{API}/draft/{action}", json=body).json()
        entries.append({"path": saved["path"], "draft_revision": saved["draft_revision"]})
    assert publish(ann, *entries).status_code == 200
    expected = {"a.md": b"[[d]]", "d.md": b"B", "new.md": b"![[p.png]]", "p.png": picture}
    assert files_in(service.root / COPY / "content") == expected
    with service.database.read() as connection:
        assert rows.uploads_of(connection, user_id) == []
    assert_in_agreement(service.root)
