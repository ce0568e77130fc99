import os
import shutil

import pytest

from site_builder.diagnostics import Refused
from site_builder.source.config import Config
from site_builder.source.vault import read_vault
from tests.site_builder.source.reading import paths, versions
from tests.workspaces import commit, files_in, git, make_workspace, write


@pytest.fixture
def root(tmp_path):
    return make_workspace(tmp_path / "ws", {"a.md": "A"})


def read(root, rev=None):
    vault = read_vault(root, rev, Config())
    versions(vault)
    return vault


def refusal(root, rev=None):
    with pytest.raises(Refused) as refused:
        read(root, rev)
    return refused.value.diagnostics[0]


def script(file, text):
    write(file.parent, {file.name: f"#!/bin/sh\n{text}\n"})
    file.chmod(0o755)
    return file


@pytest.mark.parametrize("under_a_hook", [False, True])
def test_another_users_repository_is_refused_until_it_is_trusted(root, tmp_path, monkeypatch, under_a_hook):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    if os.geteuid() == 0:
        shutil.chown(root, "nobody")
    else:  # Only root can give a folder away, so git's own tests use this.
        monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    if under_a_hook:
        monkeypatch.setenv("GIT_DIR", str(root / ".git"))
    found = refusal(root)
    assert found.code == "untrusted_repository"
    git(tmp_path, *found.message.split("`")[1].split()[1:])
    assert paths(read(root).public) == ["a.md"]


@pytest.mark.parametrize("key", ["core.fsmonitor", "filter.x.clean", "filter.x.process", "filter.a=b.clean"])
def test_a_read_runs_no_program_that_the_repository_names(root, tmp_path, key):
    commit(root, {".gitattributes": "a.md filter=x\nb.md filter=a=b\n", "content/b.md": "B"})
    git(root, "config", key, script(tmp_path / "program", f"touch '{tmp_path}/ran'; exit 1"))
    git(root, "config", "filter.x.required", "true")
    write(root, {"content/a.md": "a", "content/b.md": "b"})
    assert [note.file.data for note in read(root).public.notes] == [b"a", b"b"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs git-lfs")
def test_a_file_in_lfs_is_compared_with_its_pointer_without_the_filter(root):
    git(root, "lfs", "install", "--local")
    git(root, "lfs", "track", "*.png")
    commit(root, {"content/p.png": b"one"})
    os.utime(root / "content/p.png", (1, 1))
    assert not versions(read(root), ["p.png"])[0].working_draft
    write(root, {"content/p.png": b"two"})
    before = files_in(root / ".git")
    assert versions(read(root), ["p.png"])[0].working_draft
    assert files_in(root / ".git") == before


@pytest.mark.parametrize(("kind", "rev"), [("blob:none", "HEAD~"), ("tree:0", None)])
def test_a_partial_clone_is_never_fetched_into(root, tmp_path, kind, rev):
    commit(root, {"content/a.md": "second"})
    git(root, "config", "uploadpack.allowFilter", "true")
    partial = tmp_path / "partial"
    git(root, "clone", "-q", f"--filter={kind}", root.as_uri(), partial)
    before = files_in(partial / ".git")
    assert refusal(partial, rev).code == "partial_clone"
    if rev:
        assert paths(read(partial).public) == ["a.md"]
    assert files_in(partial / ".git") == before


def test_an_old_git_is_refused_with_both_versions(root, tmp_path, monkeypatch):
    script(tmp_path / "bin/git", "echo git version 2.30.2")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    assert refusal(root).message == "Pressmark needs git 2.31 or newer, and this is 2.30.2. Upgrade git."
