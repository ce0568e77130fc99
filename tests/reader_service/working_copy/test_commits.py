import random

import pytest

from reader_service.working_copy.clone import find_copy
from reader_service.working_copy.commits import PRESSMARK, write_commit, write_tree
from site_builder.diagnostics import Refused
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace
from tests.reader_service.sync.syncing import COPY, synced
from tests.workspaces import commit, git, write


def test_a_file_that_the_attributes_give_to_lfs_is_committed_as_a_pointer(root):
    commit(root, {".gitattributes": "*.png filter=lfs -text\n"})
    synced(root)
    copy = find_copy(Workspace.at(root))
    new = write_commit(copy, copy.head(), {"content/p.png": b"picture"}, PRESSMARK, PRESSMARK, "Add")
    assert git(root / COPY, "show", f"{new}:content/p.png").startswith("version https://git-lfs")
    assert b"".join(read_vault(copy.workspace, new).stream_attachment("p.png")) == b"picture"


FOLDERS = ("", "a/", "a/b/", "a.b/", "a-/c/d/", "笔记/", "two\nlines/in/")
NAMES = [f"{folder}{name}" for folder in FOLDERS for name in ("a.md", "b.txt", "b0", "run.sh")]


def test_a_tree_is_the_one_that_git_add_would_make(root):
    write(root, {".gitattributes": "*.md text=auto\n", "a/.gitattributes": "*.txt text\n", "a/run.sh": "exit"})
    (root / "a/run.sh").chmod(0o755)
    commit(root)
    synced(root)
    copy, chance = find_copy(Workspace.at(root)), random.Random(0)
    texts = (None, None, b"One\r\nTwo\r\n", b"One\n", b"")
    for _ in range(12):
        edits = {name: chance.choice(texts) for name in chance.sample(NAMES, chance.choice([1, 3, 20]))}
        tree = write_tree(copy, copy.head(), edits)
        assert git(root / COPY, "ls-tree", "-r", tree)
        for name, data in edits.items():
            if data is None:
                (root / COPY / name).unlink(missing_ok=True)
            else:
                write(root / COPY, {name: data})
        git(root / COPY, "add", "--all")
        git(root / COPY, "commit", "--allow-empty", "--message", "Edit")
        assert tree == git(root / COPY, "rev-parse", "HEAD^{tree}").strip()


def test_a_file_takes_the_place_of_a_folder_only_if_that_goes(root):
    commit(root, {"old/a.txt": "A", "file": "B"})
    synced(root)
    copy = find_copy(Workspace.at(root))
    for edits in ({"old": b"C"}, {"file/a.txt": b"C"}):
        with pytest.raises(Refused, match="both a file and a folder"):
            write_tree(copy, copy.head(), edits)
    tree = write_tree(copy, copy.head(), {"old": b"C", "old/a.txt": None, "file": None, "file/a.txt": b"D"})
    assert [git(root / COPY, "show", f"{tree}:{name}") for name in ("old", "file/a.txt")] == ["C", "D"]
