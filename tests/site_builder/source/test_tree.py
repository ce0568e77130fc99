import os
import shutil
import subprocess
import sys

import pytest

from site_builder.diagnostics import Refused
from site_builder.source.config import Config
from site_builder.source.model import Version
from site_builder.source.vault import read_vault
from tests.site_builder.source.reading import codes, paths, said, versions
from tests.workspaces import EVERYTHING, commit, files_in, git, make_workspace, write

either_tree = pytest.mark.parametrize("rev", [None, "HEAD"])


def plain_workspace(root):
    make_workspace(root, {"a.md": "text"})
    shutil.rmtree(root / ".git")
    return root


def read_in_a_process(root, **variables):
    script = (
        "import pathlib; from site_builder.source.vault import read_vault;"
        "print(ascii([note.path for note in read_vault(pathlib.Path()).public.notes]))"
    )
    command = [sys.executable, "-c", script]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, env=os.environ | variables)


def test_a_commit_is_read_whatever_the_working_tree_holds(tmp_path):
    make_workspace(tmp_path, {"a.md": "old", "a.png": "old"})
    write(tmp_path, {"content/a.md": "new", "content/a.png": None, "content/b.md": "", "pressmark.toml": "broken"})
    vault = read_vault(tmp_path, "main")
    assert [note.file.data for note in vault.public.notes] == [b"old"]
    assert b"".join(vault.stream_attachment("a.png")) == b"old"
    assert not versions(vault)[0].working_draft


@pytest.mark.parametrize("rev", ["nowhere", "--all", ""])
def test_an_unknown_revision_is_refused(tmp_path, rev):
    with pytest.raises(Refused, match="knows no commit"):
        read_vault(make_workspace(tmp_path, {"a.md": ""}), rev)


def test_reading_writes_nothing_and_ignores_the_variables_of_a_git_hook(tmp_path, monkeypatch):
    other = make_workspace(tmp_path / "other", {"other.md": ""})
    root = make_workspace(tmp_path / "root", {"a.md": "", "b.md": ""})
    os.utime(root / "content/a.md", (1, 1))
    head, before = git(root, "rev-parse", "HEAD"), files_in(tmp_path)
    for name, value in {"DIR": ".git", "COMMON_DIR": ".git", "INDEX_FILE": ".git/index", "WORK_TREE": "."}.items():
        monkeypatch.setenv(f"GIT_{name}", str(other / value))
    vault = read_vault(root)
    assert (paths(vault.public), versions(vault)[0]) == (["a.md", "b.md"], Version(head, False))
    assert files_in(tmp_path) == before


def test_a_linked_worktree_is_read_at_its_own_head(tmp_path):
    git(make_workspace(tmp_path / "main", {"a.md": ""}), "worktree", "add", "-q", "../linked")
    head = commit(tmp_path / "linked", {"content/b.md": ""})
    vault = read_vault(tmp_path / "linked")
    assert (paths(vault.public), versions(vault)[0]) == (["a.md", "b.md"], Version(head, False))


def test_a_checkout_with_crlf_and_decomposed_names_reads_as_its_commit(tmp_path):
    origin = make_workspace(tmp_path / "origin", {"café.md": "one\ntwo\n", "b.md": "three\n"})
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", "origin", "clone")
    (tmp_path / "clone/content/café.md").rename(tmp_path / "clone/content/cafe\u0301.md")
    assert (tmp_path / "clone/content/b.md").read_bytes() == b"three\r\n"
    vault, expected = read_vault(tmp_path / "clone"), read_vault(origin, "HEAD")
    assert (vault.public.notes, versions(vault)) == (expected.public.notes, versions(expected))


@either_tree
def test_two_names_equal_in_nfc_are_an_error(tmp_path, rev):
    make_workspace(tmp_path, {"café.md": "1", "cafe\u0301.md": "2"})
    if len(list((tmp_path / "content").iterdir())) == 1:
        pytest.skip("This file system cannot hold both names.")
    assert said(read_vault(tmp_path, rev)) == [("name_clash", "content/café.md", 1)]


def test_ignored_files_and_outputs_are_never_content(tmp_path):
    make_workspace(tmp_path, {"a.md": ""}, config='content = "."\nstate_dir = "state"')
    names = ["site/a.md", "snapshots/a.md", "state/a.md", "docs/.pressmark-site", "docs/raw/a.md", "private/a.md"]
    write(tmp_path, {**dict.fromkeys(names, ""), ".gitignore": "private/", "new.md": ""})
    assert [path for path in read_vault(tmp_path).paths if path.endswith(".md")] == ["content/a.md", "new.md"]


@either_tree
def test_a_workspace_in_a_folder_reaches_sources_up_to_the_repositorys_root(tmp_path, rev):
    pointer = "---\ntype: pointer\nsource: ../../README.md\n---\n"
    root = make_workspace(tmp_path / "docs [1]", {"a.md": pointer}, public=EVERYTHING | {"sources": ["../README.md"]})
    (root / ".git").rename(tmp_path / ".git")
    head = commit(tmp_path, {"README.md": "top"})
    vault = read_vault(root, rev)
    pointed = vault.public.notes[0].pointed
    assert (pointed.path, pointed.body, versions(vault)[0]) == ("../README.md", "top", Version(head, False))


@pytest.mark.parametrize("around", ["no repository", "no commits", "untracked", "ignored"])
def test_an_uncommitted_workspace_is_a_working_draft_without_a_revision(tmp_path, around):
    if around != "no repository":
        git(tmp_path, "init", "-q")
    if around in ("untracked", "ignored"):
        commit(tmp_path, {".gitignore": "docs/" if around == "ignored" else ""})
    vault = read_vault(plain_workspace(tmp_path / "docs"))
    assert (paths(vault.public), codes(vault), versions(vault)[0]) == (["a.md"], [], Version(None, True))


def test_git_is_needed_only_in_a_repository(tmp_path):
    assert read_in_a_process(plain_workspace(tmp_path / "plain"), PATH="").stdout.strip() == "['a.md']"
    repository = make_workspace(tmp_path / "repository", {"a.md": ""})
    assert "git is not installed" in read_in_a_process(repository, PATH="").stderr


def test_names_are_utf_8_in_any_locale(tmp_path):
    make_workspace(tmp_path, {"春.md": "committed"})
    write(tmp_path, {"content/秋.md": "new"})
    done = read_in_a_process(tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert done.stdout.strip() == ascii(["春.md", "秋.md"])


def test_a_vault_that_is_missing_or_wholly_ignored_is_an_error(tmp_path):
    make_workspace(tmp_path, {}, public={}, internal={})
    assert codes(read_vault(tmp_path)) == ["vault_missing"]
    write(tmp_path, {"content/a.md": "", ".gitignore": "content/"})
    assert codes(read_vault(tmp_path)) == ["vault_ignored"]


@either_tree
def test_a_symlink_is_no_way_round_any_rule(tmp_path, rev):
    notes = {"a.md": "A", "hr/b.md": "", "hr/b.png": "", ".trash/c.md": "", "d.md": "---\ndraft: yes\n---\n"}
    root = make_workspace(tmp_path / "root", notes, public=EVERYTHING | {"exclude": ["hr"]})
    write(tmp_path, {"outside.md": "", "root/README.md": ""})
    links = {
        "fine.md": "hr/../a.md",
        "excluded.md": "hr/b.md",
        "excluded.png": "hr/b.png",
        "note.png": "a.md",
        "hidden.md": ".trash/c.md",
        "vetoed.md": "d.md",
        "folder": "..",
        "loop.md": "loop.md",
        "out1.md": "../README.md",
        "out2.md": tmp_path / "outside.md",
    }
    for name, target in links.items():
        (root / "content" / name).symlink_to(target)
    commit(root)
    vault = read_vault(root, rev)
    assert {note.path: note.file.body for note in vault.public.notes} == {"a.md": "A", "fine.md": "A"}
    assert vault.public.rules.attachment_refusal("excluded.png")
    assert vault.public.rules.attachment_refusal("note.png")
    assert (vault.unreadable, codes(vault)) == ({"loop.md", "out1.md", "out2.md"}, ["not_read", *["outside"] * 3])


@either_tree
def test_a_submodule_is_said_not_to_be_read(tmp_path, rev):
    make_workspace(tmp_path, {"a.md": ""})
    make_workspace(tmp_path / "content/sub", {"b.md": ""})
    commit(tmp_path)
    vault = read_vault(tmp_path, rev)
    assert (paths(vault.internal), said(vault)) == (["a.md"], [("not_read", "content/sub", 1)])
    with pytest.raises(Refused, match="submodule"):
        read_vault(tmp_path, rev, Config(content="content/sub/content"))


@either_tree
@pytest.mark.skipif(not shutil.which("git-lfs"), reason="Needs Git LFS.")
def test_lfs_pointers_are_resolved_or_refused(tmp_path, rev):
    make_workspace(tmp_path, {"a.md": ""})
    git(tmp_path, "lfs", "install", "--local", "--skip-repo")
    commit(tmp_path, {".gitattributes": "*.png filter=lfs -text", "content/a.png": b"\x89PNG\r\n"})
    pointer = git(tmp_path, "show", "HEAD:content/a.png") + "\n"
    assert pointer.startswith("version ")
    assert b"".join(read_vault(tmp_path, rev).stream_attachment("a.png")) == b"\x89PNG\r\n"
    write(tmp_path, {"content/a.png": pointer})
    assert b"".join(read_vault(tmp_path, rev).stream_attachment("a.png")) == b"\x89PNG\r\n"
    shutil.rmtree(tmp_path / ".git/lfs")
    with pytest.raises(Refused, match="git lfs pull"):
        b"".join(read_vault(tmp_path, rev).stream_attachment("a.png"))


@either_tree
def test_an_overlay_writes_and_deletes_in_memory(tmp_path, rev):
    make_workspace(tmp_path, {"a.md": "", "b.md": ""})
    vault = read_vault(tmp_path, rev, overlay={"content/a.md": None, "content/c.md": b"new"})
    assert (paths(vault.public), versions(vault)[0].working_draft) == (["b.md", "c.md"], True)
    assert git(tmp_path, "status", "--porcelain") == ""


def test_settings_can_be_tried_before_they_exist(tmp_path):
    write(tmp_path, {"a.md": ""})
    manifest = b'{"version": 1, "documents": ["*.md"]}'
    vault = read_vault(
        tmp_path, overlay={"pressmark.toml": b'content = "."', "manifests/internal-documents.json": manifest}
    )
    assert (paths(vault.public), paths(vault.internal)) == ([], ["a.md"])
