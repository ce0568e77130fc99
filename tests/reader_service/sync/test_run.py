import json
import shutil

import pytest
from filelock import FileLock

from site_builder.source.git_program import git_version
from tests.reader_service.publishing.faults import after
from tests.reader_service.sync.syncing import COPY, published, refusal, served_text, synced
from tests.workspaces import access_file, commit, files_in, git, make_workspace, pressmark, write

pytestmark = [pytest.mark.slow, pytest.mark.one_database]


def test_sync_gives_the_snapshot_that_a_build_gives(root):
    built = json.loads(pressmark(root, "build", "--json").stdout)["internal"]
    result = json.loads(pressmark(root, "sync", "--json").stdout)
    assert (result["snapshot_id"], result["revision"]) == (built["snapshot_id"], git(root, "rev-parse", "HEAD"))
    assert (result["diagnostics"], published(root).internal) == ([], built["snapshot_id"])


def test_a_sync_with_nothing_new_builds_without_the_workspace_lock(root, monkeypatch):
    synced(root)
    builds = []

    def take_the_lock():
        with FileLock(root / ".pressmark/lock", blocking=False):
            builds.append("unlocked")

    after("publishing.publish._build", take_the_lock, monkeypatch.setattr)
    assert not synced(root).changed
    assert builds == ["unlocked"]


def test_the_checkout_stays_byte_identical_and_shares_no_file(root):
    def checkout():
        return {name: data for name, data in files_in(root).items() if not name.startswith((".pressmark", "snapshots"))}

    for text in ("second", "third"):
        commit(root, {"content/a.md": text})
        write(root, {"content/a.md": "not committed", "content/staged.md": text + "!"})
        git(root, "add", "content/staged.md")
        before = checkout()
        assert [warning.code for warning in synced(root).warnings] == ["uncommitted"]
        assert (checkout(), served_text(root)) == (before, text)
    assert all(path.stat().st_nlink == 1 for path in (root / COPY).rglob("*") if path.is_file())
    assert not (root / COPY / ".git/objects/info/alternates").exists()


def test_the_working_copy_follows_every_kind_of_change(root):
    synced(root)
    (root / "link").symlink_to("content")
    commit(root, {"content/old/b.md": None, "content/新 [1]*.md": "N", "thing": "a file"})
    synced(root)
    commit(root, {"thing": None, "thing/inside": "a folder", ".gitattributes": "*.txt eol=crlf\n", "x.txt": "x\n"})
    synced(root)
    assert files_in(root / COPY / "content") == files_in(root / "content")
    assert (root / COPY / "x.txt").read_bytes() == b"x\r\n"
    assert not (root / COPY / "content/old").exists()
    assert git(root / COPY, "status", "--porcelain") == ""


def test_a_broken_commit_leaves_the_last_good_snapshot_until_it_is_mended(root):
    synced(root)
    commit(root, {"content/a.md": "---\ntitle: [\n---\n"})
    assert (refusal(root).path, served_text(root)) == ("content/a.md", "first")
    commit(root, {"content/a.md": "mended"})
    synced(root)
    assert served_text(root) == "mended"


def test_only_a_change_to_what_readers_see_makes_a_publication(root):
    synced(root)
    commit(root, {"code.py": "pass"})
    assert (synced(root).changed, published(root).newest.number) == (False, 1)
    write(root, {"pressmark.toml": '[site]\nname = "Renamed"\n'})
    assert (synced(root).snapshot.manifest.site.name, published(root).newest.number) == ("Renamed", 2)


def test_rewritten_history_is_followed_even_past_a_broken_commit(root):
    synced(root)
    write(root, {"content/a.md": "---\ntitle: [\n---\n"})
    git(root, "commit", "-qa", "--amend", "--no-edit")
    refusal(root)
    write(root, {"content/a.md": "amended"})
    git(root, "commit", "-qa", "--amend", "--no-edit")
    commit(root, {"content/a.md": "regretted"})
    synced(root)
    git(root, "reset", "-q", "--hard", "HEAD~")
    synced(root)
    assert served_text(root) == (root / COPY / "content/a.md").read_text() == "amended"


def test_commits_of_the_working_copy_are_published_and_come_back_by_a_pull(root):
    synced(root)
    own = commit(root / COPY, {"content/a.md": "own"})
    assert (synced(root).commit, served_text(root)) == (own, "own")
    git(root, "pull", "-q", COPY, "HEAD")
    assert synced(root).commit == git(root, "rev-parse", "HEAD") == own


def test_an_edit_in_the_working_copy_is_never_replaced_or_served(root):
    synced(root)
    write(root / COPY, {"content/a.md": "typed"})
    commit(root, {"content/c.md": "C"})
    synced(root)
    commit(root, {"content/a.md": "second"})
    synced(root)
    assert ((root / COPY / "content/a.md").read_text(), served_text(root)) == ("typed", "second")


@pytest.mark.parametrize("state", ["no repository", "no commit", "no manifest", "no notes"])
def test_a_workspace_that_is_not_committed_is_told_what_to_commit(root, state):
    shutil.rmtree(root / ".git")
    if state != "no repository":
        git(root, "init", "-q")
    if path := {"no manifest": "content", "no notes": "manifests"}.get(state):
        git(root, "add", path)
        git(root, "commit", "-qm", "Part")
    assert "git add pressmark.toml manifests content" in refusal(root).message
    assert not (root / COPY).exists()


def test_a_workspace_in_a_sub_folder_can_be_renamed_and_its_repository_moved(tmp_path):
    shutil.rmtree(make_workspace(tmp_path / "repo/docs", {"a.md": "first"}) / ".git")
    git(tmp_path / "repo", "init", "-q")
    commit(tmp_path / "repo")
    synced(tmp_path / "repo/docs")
    moved = (tmp_path / "repo").rename(tmp_path / "moved 库")
    root = (moved / "docs").rename(moved / "handbook")
    commit(root, {"content/a.md": "second"})
    synced(root)
    assert served_text(root) == (root / COPY / "handbook/content/a.md").read_text() == "second"


def test_a_detached_linked_worktree_publishes_its_own_head(root, tmp_path):
    git(root, "worktree", "add", "-q", "--detach", tmp_path / "linked")
    commit(tmp_path / "linked", {"content/a.md": "linked"})
    synced(tmp_path / "linked")
    assert served_text(tmp_path / "linked") == "linked"


def test_a_shallow_checkout_is_followed_as_it_grows_and_deepens(root, tmp_path):
    commit(root, {"content/a.md": "second"})
    shallow = tmp_path / "shallow"
    git(root, "clone", "-q", "--depth=1", root.as_uri(), shallow)
    assert [warning.code for warning in synced(shallow).warnings] == ["shallow_clone"]
    for text in ("third", "fourth"):
        commit(root, {"content/a.md": text})
    git(shallow, "fetch", "-q", "--depth=1")
    git(shallow, "reset", "-q", "--hard", "origin/main")
    synced(shallow)
    assert served_text(shallow) == "fourth"
    git(shallow, "fetch", "-q", "--unshallow")
    assert synced(shallow).warnings == ()


def test_a_partial_clone_is_refused_by_name(root, tmp_path):
    commit(root, {"content/a.md": "second"})
    git(root, "config", "uploadpack.allowFilter", "true")
    git(root, "clone", "-q", "--filter=blob:none", root.as_uri(), tmp_path / "partial")
    assert refusal(tmp_path / "partial").code == "partial_clone"


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
def test_lfs_content_is_brought_over(root, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    git(root, "lfs", "install")
    git(root, "lfs", "track", "*.png")
    for picture in (b"one", b"two"):
        commit(root, {"content/a.md": "![[p.png]]", "content/p.png": picture})
        snapshot = synced(root).snapshot
        assert snapshot.read(snapshot.attachments["p.png"].sha256) == picture
        assert (root / COPY / "content/p.png").read_bytes() == picture
    assert git(root / COPY, "status", "--porcelain") == ""


def test_the_users_git_settings_run_no_hook_and_change_no_line_end(root, tmp_path, monkeypatch):
    commit(root, {"content/a.md": "one\ntwo\n"})
    for hook in ("reference-transaction", "post-checkout", "post-index-change"):
        write(tmp_path, {f"hooks/{hook}": f"#!/bin/sh\ntouch '{tmp_path}/ran'\n"})
        (tmp_path / "hooks" / hook).chmod(0o755)
    write(tmp_path, {"gitconfig": f"[core]\nautocrlf = true\nhooksPath = {tmp_path}/hooks\n"})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    synced(root)
    assert (root / COPY / "content/a.md").read_bytes() == b"one\ntwo\n"
    assert not (tmp_path / "ran").exists()


def test_sync_works_from_a_hook_of_the_checkout(root, monkeypatch):
    before = files_in(root / ".git")
    monkeypatch.setenv("GIT_DIR", str(root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(root / ".git/index"))
    synced(root)
    assert (served_text(root), files_in(root / ".git")) == ("first", before)


def test_a_checkout_that_comes_to_lack_objects_is_not_fetched_into(root, tmp_path):
    git(root, "config", "uploadpack.allowFilter", "true")
    partial = tmp_path / "partial"
    git(root, "clone", "-q", "--filter=blob:none", root.as_uri(), partial)
    synced(partial)
    for text in ("second", "third"):
        commit(root, {"content/a.md": text})
    git(partial, "pull", "-q")
    before = files_in(partial / ".git")
    assert (refusal(partial).code, files_in(partial / ".git")) == ("partial_clone", before)


@pytest.mark.parametrize("killed", ["fetch", "publish"])
def test_a_lock_of_a_reftable_is_cleared_after_a_kill(root, monkeypatch, killed):
    monkeypatch.setattr("reader_service.working_copy.git_locks._PATIENCE_SECONDS", 0)
    synced(root)
    if git_version() >= (2, 48):  # With an older git the lock is in its place, but stops nothing.
        git(root / COPY, "refs", "migrate", "--ref-format=reftable")
    write(root / COPY, {".git/reftable/tables.list.lock": ""})
    if killed == "fetch":
        commit(root, {"content/a.md": "second"})
        synced(root)
    else:
        write(root / COPY, {".git/pressmark-writing": "", "content/a.md": "second"})
        pressmark(root, "publish", "--yes")
    assert (served_text(root), list((root / COPY).glob(".git/reftable/*.lock"))) == ("second", [])


def test_a_sync_names_the_notes_that_it_opens(tmp_path):
    notes = {"HR/a.md": "Pay", "HR/b.md": "Leave", "../manifests/access.json": access_file(("HR/**", ["hr"]))}
    root = make_workspace(tmp_path, notes, public={"documents": []})
    assert pressmark(root, "sync").stdout.startswith("Published")
    commit(root, {"content/HR/b.md": None, "content/b.md": "Leave"})
    assert pressmark(root, "sync").stdout.startswith("opens   b.md  (gains it: everyone)\nPublished")
