"""A clash with a real remote: what goes on meanwhile, and settling it through the API."""

import json
import shutil
from contextlib import contextmanager
from uuid import uuid4

import pytest

from reader_service.sync.settle import keep_side
from reader_service.sync.status import status_for_publishers
from site_builder.workspace import Workspace
from tests.reader_service.publishing.web_writes import edit
from tests.reader_service.services import API, serving
from tests.reader_service.sync.remotes import add_remote, configure, push_as_colleague
from tests.reader_service.sync.syncing import COPY, published, refusal, served_text, synced
from tests.workspaces import access_file, commit, git, make_workspace, pressmark, write

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

PUBLIC, INTERNAL = "manifests/public-documents.json", "manifests/internal-documents.json"
LONG = "".join(f"Line {number} stays.\n\n" for number in range(8))


def listing(*documents):
    return json.dumps({"version": 1, "documents": documents}, indent=2)


def notes(texts):
    return {f"content/{path}": text for path, text in texts.items()}


def diverged(tmp_path, start, ours, theirs, **manifests):
    """The working copy has a commit with `ours`, and the remote one with `theirs`. Paths are the vault's."""
    root = make_workspace(tmp_path / "ws", start, **manifests)
    remote = add_remote(root)
    synced(root)
    commit(root / COPY, notes(ours))
    push_as_colleague(remote, notes(theirs))
    return root, remote


@contextmanager
def publisher(root):
    with serving(root, publish=False) as service:
        web = service.user("web", "read", "write", "publish")
        web.post(f"{API}/sync")
        yield web


def waiting(web):
    return {clash["path"]: clash["barred"] or clash["kind"] for clash in web.get(f"{API}/sync").json()["clashes"]}


def read(web, path):
    return web.get(f"{API}/sync/clash", params={"path": f"content/{path}"})


def settle(web, path, **fields):
    seen = {"path": f"content/{path}", "version": read(web, path).json().get("version", "0" * 64)}
    return web.post(f"{API}/sync/settle", json={"operation_id": str(uuid4()), **seen, **fields})


def served(root, audience="internal"):
    return sorted(Workspace.at(root).store().open(getattr(published(root), audience)).documents)


def test_neighbouring_rows_sentences_and_manifest_entries_need_nobody(tmp_path):
    table, line = "\ufeff| a | 1 |\r\n| b | 2 |\r\n", "今天下雨。明天晴天。"
    root, remote = diverged(
        tmp_path,
        {"t.md": table, "句.md": line, f"../{INTERNAL}": listing("t.md", "句.md")},
        {
            "t.md": table.replace("1", "10"),
            "句.md": line.replace("下雨", "下雪"),
            "own.md": "O",
            f"../{INTERNAL}": listing("t.md", "句.md", "own.md"),
        },
        {
            "t.md": table.replace("2", "20"),
            "句.md": line.replace("晴天", "多云"),
            "new.md": "N",
            f"../{INTERNAL}": listing("t.md", "句.md", "new.md"),
        },
    )
    assert synced(root).pushed
    assert served_text(root, "t.md") == "\ufeff| a | 10 |\r\n| b | 20 |\r\n"
    assert served_text(root, "句.md") == "今天下雪。明天多云。"
    assert git(remote, "show", f"main:{INTERNAL}") == listing("t.md", "句.md", "own.md", "new.md")


def test_all_else_goes_on_beside_a_clash_and_its_settlement_is_a_publish(tmp_path):
    start = {"a.md": "first", "b.md": "B", "c.md": "C"}
    root, remote = diverged(tmp_path, start, {"a.md": "ours"}, {"a.md": "theirs", "b.md": "B1"})
    with publisher(root) as web:
        assert (served_text(root), served_text(root, "b.md")) == ("ours", "B1")
        stale = read(web, "a.md").json()
        assert (stale["base"], stale["ours"], stale["theirs"]) == ("first", "ours", "theirs")
        assert edit(web, "c.md", "C", "C1").status_code == 200
        tip = push_as_colleague(remote, notes({"a.md": "theirs again", "b.md": "B2"}))
        status = web.post(f"{API}/sync").json()
        assert (status["state"], [found["path"] for found in status["diagnostics"]]) == ("failed", ["content/a.md"])
        assert (served_text(root, "b.md"), git(remote, "rev-parse", "main")) == ("B2", tip)

        assert settle(web, "a.md", text="both", version=stale["version"]).json()["code"] == "source_conflict"
        assert settle(web, "a.md", text="<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n").status_code == 422
        assert settle(web, "a.md").json()["code"] == "invalid"
        once = {"text": "both", "operation_id": str(uuid4()), "version": read(web, "a.md").json()["version"]}
        answer = settle(web, "a.md", **once).json()
        assert (answer["state"], settle(web, "a.md", **once).json(), waiting(web)) == ("succeeded", answer, {})
        assert settle(web, "a.md", side="ours").status_code == 404
        entry = web.get(f"{API}/audit").json()["entries"][0]
        assert (entry["publisher"], entry["files"]) == ("web", ["content/a.md"])
        assert web.post(f"{API}/sync").json()["state"] == "succeeded"
    assert [git(remote, "show", f"main:content/{name}") for name in start] == ["both", "B2", "C1"]


def test_every_kind_of_clash_is_settled_one_at_a_time(tmp_path):
    start = {name: f"{name}\n\n{LONG.replace('Line', name)}" for name in ("gone.md", "dropped.md", "two.md", "old.md")}
    start |= {"p.png": b"\0P", "index.md": "![[p.png]]"}

    def with_manifest(files):
        names = (name for name, text in (start | files).items() if text and name.endswith(".md"))
        return files | {f"../{INTERNAL}": listing(*names)}

    old = start["old.md"]
    ours = {
        "gone.md": "kept",
        "dropped.md": None,
        "new.md": "mine",
        "p.png": b"\0ours",
    }
    ours |= {"two.md": None, "left.md": start["two.md"]}
    theirs = {"gone.md": None, "dropped.md": "back", "new.md": "yours", "p.png": b"\0theirs", "free.md": "F"}
    theirs |= {"two.md": None, "right.md": start["two.md"] + "More.", "old.md": None}
    ours["old.md"], theirs["moved.md"] = old.replace("0", "ours"), old.replace("0", "theirs")
    root, remote = diverged(tmp_path, start | with_manifest({}), *map(with_manifest, (ours, theirs)), public={})
    with publisher(root) as web:
        assert served(root) == ["free.md", "gone.md", "index.md", "left.md", "new.md", "old.md"]
        kinds = {"gone.md": "deleted_upstream", "dropped.md": "deleted_here", "new.md": "added", "p.png": "edited"}
        assert waiting(web) == notes(kinds | {"left.md": "renamed", "old.md": "edited"})
        assert settle(web, "p.png", text="words").json()["code"] == "invalid"
        picture = web.get(f"{API}/sync/clash/file", params={"path": "content/p.png", "side": "theirs"})
        assert (picture.content, picture.headers["Content-Type"]) == (b"\0theirs", "image/png")
        choices = {"gone.md": {"side": "ours"}, "dropped.md": {"side": "theirs"}, "new.md": {"text": "mine, yours"}}
        choices |= {"left.md": {"side": "ours"}, "old.md": {"text": "agreed"}, "p.png": {"side": "theirs"}}
        for path, choice in choices.items():
            assert (answer := settle(web, path, **choice)).status_code == 200, answer.text
            if path == "dropped.md":
                assert len(web.post(f"{API}/sync").json()["clashes"]) == 4
        assert web.post(f"{API}/sync").json()["state"] == "succeeded"
    texts = {"dropped.md": "back", "free.md": "F", "gone.md": "kept", "index.md": "![[p.png]]"}
    texts |= {"left.md": start["two.md"] + "More.", "moved.md": "agreed", "new.md": "mine, yours"}
    assert {path: served_text(root, path) for path in served(root)} == texts
    assert git(remote, "show", "main:content/p.png") == "\0theirs"
    assert json.loads(git(remote, "show", f"main:{INTERNAL}"))["redirects"]["old.md"] == "moved.md"


def test_a_note_that_upstream_makes_public_waits_with_its_clash_and_is_confirmed(tmp_path):
    theirs = {"a.md": "scrubbed", "b.md": "B1", f"../{PUBLIC}": listing("*.md")}
    root, _ = diverged(tmp_path, {"a.md": "secret", "b.md": "B"}, {"a.md": "classified"}, theirs, public={})
    with publisher(root) as web:
        assert (served(root, "public"), served_text(root, "b.md")) == ([], "B1")
        refused = settle(web, "a.md", side="theirs").json()
        assert (refused["code"], served(root, "public")) == ("exposure_unconfirmed", [])
        assert settle(web, "a.md", side="theirs", confirm_public=refused["details"]["paths"]).status_code == 200
    assert ("a.md" in served(root, "public"), served_text(root)) == (True, "scrubbed")


def test_a_change_that_needs_upstreams_side_of_a_clash_waits_with_it(tmp_path):
    theirs = {"a.md": "# Theirs", "b.md": "[[a#Theirs]]", "c.md": "C1"}
    root, _ = diverged(tmp_path, {"a.md": "# First", "b.md": "B", "c.md": "C"}, {"a.md": "# Ours"}, theirs)
    write(root, {"pressmark.toml": '[sync]\nremote = "origin"\n'})
    assert refusal(root).code == "merge_conflict"
    assert (served_text(root, "b.md"), served_text(root, "c.md")) == ("B", "C1")
    keep_side(Workspace.at(root), "content/a.md", "theirs", print)
    assert served_text(root, "b.md") == "[[a#Theirs]]"


def test_areas_and_what_the_web_may_not_write_bind_a_settlement(tmp_path):
    decision = "---\ntype: decision\nstatus: active\n---\n"
    names = ("HR/walrus.md", "Law/terms.md", "../code.py")
    access = access_file(("HR/**", ["hr"]), ("Law/**", ["everyone"], {"write": ["law"]}))
    start, ours, theirs = (dict.fromkeys(names, text) | {"d.md": decision + text} for text in ("first", "a", "b"))
    root, remote = diverged(tmp_path, start | {"../manifests/access.json": access}, ours, theirs, public={})
    with serving(root, publish=False) as service:
        web, hr = service.user("web", "read", "publish"), service.user("hr", "read", "publish", groups=["hr", "law"])
        assert "walrus" not in web.post(f"{API}/sync").text + web.get("/workspace/sync").text
        assert waiting(web) == notes({"Law/terms.md": "area", "d.md": "decision"})
        assert waiting(hr).keys() == {"", *notes(dict.fromkeys(("HR/walrus.md", "Law/terms.md", "d.md")))}
        hidden, missing = (settle(web, path, side="ours") for path in ("HR/walrus.md", "HR/none.md"))
        assert (hidden.status_code, hidden.json()["message"]) == (404, missing.json()["message"])
        for route in ("clash", "clash/file"):
            asked = {"url": f"{API}/sync/{route}", "params": {"path": "content/HR/walrus.md", "side": "theirs"}}
            assert (web.get(**asked).status_code, hr.get(**asked).status_code) == (404, 200)
        assert [settle(web, path, side="ours").status_code for path in ("Law/terms.md", "d.md")] == [403, 409]
        assert settle(hr, "Law/terms.md", side="ours").status_code == 200
        left = pressmark(root, "sync", "--keep-ours", "code.py", "--keep-theirs", "content/d.md")
        assert (left.returncode, "walrus" in left.stderr, "/workspace/sync" in left.stderr) == (1, True, True)
        status = web.get(f"{API}/sync").json()
        assert (status["state"], status["withheld"], status["clashes"]) == ("withheld", "not_merged", [])
        assert settle(hr, "HR/walrus.md", text="a b").status_code == 200
        assert web.post(f"{API}/sync").json()["state"] == "succeeded"
    assert git(remote, "show", "main:code.py") == "a"


def test_a_clash_survives_a_restore_and_goes_when_upstream_takes_its_side_back(tmp_path):
    root, remote = diverged(tmp_path, {"a.md": "first", "b.md": "B"}, {"a.md": "ours"}, {"a.md": "no", "b.md": "B1"})
    refusal(root)
    assert pressmark(root, "backup", tmp_path / "backup.zip").returncode == 0
    shutil.rmtree(root / ".pressmark")
    assert pressmark(root, "restore", tmp_path / "backup.zip", "--force").returncode == 0
    git(root / COPY, "gc", "-q", "--prune=now")
    assert [clash.path for clash in status_for_publishers(Workspace.at(root)).clashes] == ["content/a.md"]
    push_as_colleague(remote, notes({"a.md": "first", "b.md": "B2"}))
    assert synced(root).pushed
    assert (served_text(root), served_text(root, "b.md")) == ("ours", "B2")
    assert status_for_publishers(Workspace.at(root)).state == "succeeded"


def test_a_pull_from_the_working_copy_cannot_undo_the_checkouts_side(root):
    configure(root, "")
    commit(root)
    synced(root)
    commit(root / COPY, {"content/a.md": "own"})
    commit(root, {"content/a.md": "theirs", "content/old/b.md": "B1"})
    assert (refusal(root).code, served_text(root, "old/b.md")) == ("merge_conflict", "B1")
    with pytest.raises(AssertionError):
        git(root, "pull", "--no-rebase", COPY, "HEAD")
    commit(root, {"content/a.md": "by hand"})
    commit(root / COPY, {"content/c.md": "C"})
    synced(root)
    assert served_text(root) == "by hand"


def test_a_file_against_a_folder_is_left_to_an_operator(tmp_path):
    root, _ = diverged(tmp_path, {"a.md": "A"}, {"../x": "file"}, {"../x/y": "inside", "a.md": "A1"})
    assert (refusal(root).path, served_text(root)) == ("x", "A1")
    keep_side(Workspace.at(root), "x", "theirs", print)
    assert git(root / COPY, "show", "HEAD:x/y") == "inside"


def test_a_publisher_is_told_no_git_command(root):
    shutil.rmtree(root / ".git")
    git(root, "init", "-q")
    assert "git add" in refusal(root).message
    (told,) = status_for_publishers(Workspace.at(root)).diagnostics
    assert told.message.endswith("has none yet. An operator's `pressmark sync` says what to do.")
