"""No stage of a build or an export holds a large attachment whole."""

import os
import tracemalloc
from contextlib import contextmanager

import pytest

from site_builder.building.build import build_workspace
from site_builder.building.export_folder import export_snapshot
from site_builder.chunks import checked
from site_builder.diagnostics import Refused
from site_builder.snapshot.model import sha256
from site_builder.source.lfs import Pointer
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace
from tests.workspaces import commit, git, make_workspace, write

FILM = os.urandom(16 * 1024 * 1024)


@contextmanager
def holding_little():
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < len(FILM) * 0.75
    finally:
        tracemalloc.stop()


def test_wrong_content_never_arrives_whole():
    arrived = []
    with pytest.raises(Refused):
        arrived.extend(checked([b"a", b"x", b""], sha256(b"ab"), Refused))
    assert arrived == [b"a"]


@pytest.mark.slow
def test_a_large_attachment_reaches_the_store_the_site_and_an_export_from_every_source(tmp_path):
    root = make_workspace(tmp_path / "ws", {"a.md": "![[git.mp4]] ![[checked out.mp4]] ![[lfs.mp4]]"})
    workspace = Workspace.at(root)
    build_workspace(workspace, workspace.site)  # So that imports are not counted.
    films = {name: FILM + name.encode() for name in ("git.mp4", "checked out.mp4", "lfs.mp4", "edited.mp4")}
    lfs = Pointer(sha256(films["lfs.mp4"]), len(films["lfs.mp4"]))
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{lfs.sha256}\nsize {lfs.size}\n"
    git(root, "config", "core.compression", "0")
    commit(root, {f"content/{name}": films[name] for name in list(films)[:2]} | {"content/lfs.mp4": pointer})
    write(root, {"content/git.mp4": films["edited.mp4"], lfs.stored_in(root / ".git/lfs"): films["lfs.mp4"]})

    for rev, expected in (("HEAD", films), (None, films | {"git.mp4": films["edited.mp4"]})):
        with holding_little():
            built = build_workspace(workspace, workspace.site, rev=rev)
            export_snapshot(workspace, built.public.id, exported := tmp_path / str(rev))
        for name in list(films)[:3]:
            copies = [*workspace.site.rglob(name), *exported.rglob(name)]
            assert [copy.read_bytes() == expected[name] for copy in copies] == [True, True]


def test_a_large_blob_that_git_gives_only_in_part_is_refused(tmp_path):
    root = make_workspace(tmp_path, {"a.md": "", "a.mp4": FILM[:1_000_000]})
    blob = git(root, "rev-parse", "HEAD:content/a.mp4")
    (root / "content/a.mp4").unlink()
    (stored := root / ".git/objects" / blob[:2] / blob[2:]).chmod(0o644)
    os.truncate(stored, 500_000)
    with pytest.raises(Refused, match="git has lost"):
        b"".join(read_vault(root, "HEAD").stream_attachment("a.mp4"))
