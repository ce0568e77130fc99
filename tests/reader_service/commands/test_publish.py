import json
import os
import subprocess

import pytest

from tests.reader_service.sync.syncing import COPY, served_text, synced
from tests.workspaces import command, commit, git, make_workspace, pressmark, write

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

LINES = "one\n\ntwo\n\nthree\n"


@pytest.fixture
def root(tmp_path):
    notes = {"a.md": LINES, "b.md": "B", "open/c.md": "C", "p.md": "---\ntype: pointer\nsource: ../README.md\n---\n"}
    write(tmp_path / "ws", {"README.md": "R"})
    internal = {"documents": ["a.md", "b.md", "p.md"], "sources": ["README.md"]}
    synced(make_workspace(tmp_path / "ws", notes, public={"documents": ["open/*.md"]}, internal=internal))
    return tmp_path / "ws"


def publish(root, *arguments):
    return json.loads(pressmark(root, "publish", "--json", *arguments, stdin=subprocess.DEVNULL).stdout)


def codes(result):
    return [found["code"] for found in result["diagnostics"]]


def committed_files(root):
    return git(root / COPY, "show", "--name-only", "--no-renames", "--format=").splitlines()


def test_only_documents_their_attachments_and_manifests_are_committed(root):
    going = {"README.md": "new", "content/b.md": None, "content/open/new.md": "![[used.png]]", "content/used.png": b"U"}
    left = ["code.py", "content/.obsidian/app.json", "content/open/wip.md", "content/scratch.md", "content/unused.png"]
    write(root / COPY, going | dict.fromkeys(left, "---\ndraft: true\n---\n") | {"content/scratch.md": "S"})
    git(root / COPY, "add", "code.py")
    git(root, "config", "user.name", "Operator")
    before = git(root / COPY, "rev-parse", "HEAD")
    assert publish(root, "--dry-run")["newly_public"] == ["open/new.md", "used.png"]
    assert git(root / COPY, "rev-parse", "HEAD") == before
    assert publish(root, "--message", "Tidy")["left"] == left
    assert committed_files(root) == [*going, "manifests/internal-documents.json"]
    assert git(root / COPY, "log", "-1", "--format=%an: %s") == "Operator: Tidy"
    assert [line[3:] for line in git(root / COPY, "status", "--porcelain", "-uall").splitlines()] == left
    assert served_text(root, "p.md") == "new"
    assert pressmark(root, "publish").returncode == 0


@pytest.mark.parametrize("path", ["new.md", "content/new.md", f"{COPY}/content/new.md"])
def test_a_named_note_goes_alone_with_its_attachment_and_its_manifest_line(root, path):
    write(root / COPY, {"content/new.md": "![[n.png]]", "content/n.png": b"N", "content/a.md": "---\ntitle: [\n---\n"})
    assert publish(root, path)["left"] == ["content/a.md"]
    assert committed_files(root) == ["content/n.png", "content/new.md", "manifests/internal-documents.json"]


def test_a_moved_note_keeps_its_place_in_the_manifest(root):
    write(root / COPY, {"content/a.md": None, "content/z.md": LINES})
    publish(root)
    assert list(synced(root).snapshot.documents)[:2] == ["z.md", "b.md"]


def test_a_wrong_path_and_a_broken_note_are_refused_and_a_commit_by_hand_goes_out(root):
    assert codes(publish(root, "nowhere.md")) == ["not_found"]
    commit(root / COPY, {"content/a.md": "by hand"})
    write(root / COPY, {"content/b.md": "---\ntitle: [\n---\n"})
    assert (pressmark(root, "publish").returncode, served_text(root)) == (1, LINES)
    write(root / COPY, {"content/b.md": "B"})
    assert (publish(root)["changed"], served_text(root)) == (True, "by hand")


@pytest.mark.parametrize(("typed", "result"), [("three", "merged"), ("one", "clashing")])
def test_an_edit_of_an_old_version_is_merged_and_never_reverts(root, typed, result):
    write(root / COPY, {"content/a.md": LINES.replace(typed, "typed")})
    commit(root, {"content/a.md": LINES.replace("one", "upstream")})
    synced(root)
    assert codes(publish(root)) == ["source_conflict"]
    assert publish(root, "--merge")["merges"] == [{"path": "content/a.md", "result": result}]
    if result == "clashing":
        assert codes(publish(root)) == ["conflict_marker"]
        lines = (root / COPY / "content/a.md").read_text().splitlines(keepends=True)
        write(root / COPY, {"content/a.md": "".join(line for line in lines if line[0] not in "<=>")})
    assert codes(publish(root)) == []
    assert {"typed", "upstream"} <= set(served_text(root).split())


@pytest.mark.parametrize(("answer", "served"), [(b"y\n", "shown"), (b"\n", LINES)])
def test_on_a_terminal_it_asks_and_commits_what_it_showed(root, answer, served):
    write(root / COPY, {"content/a.md": "shown"})
    keyboard, terminal = os.openpty()
    with subprocess.Popen(command(root, "publish"), stdin=terminal, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"changed content/a.md\n"
        write(root / COPY, {"content/a.md": "saved meanwhile"})
        os.write(keyboard, answer)
        process.communicate(timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert served_text(root) == served
    assert (codes(publish(root)), served_text(root)) == ([], "saved meanwhile")
