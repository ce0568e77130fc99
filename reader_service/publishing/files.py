"""Brings the working copy's files and index from one commit to another.

git's own checkout writes files in place and cannot go on after a kill. Here each file is replaced whole, the index is
written last, and a file that differs from the index is left alone: it is either replaced already or someone's edit.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from site_builder.source.repository import Repository

_SUBMODULE = "160000"


def edited_files(repository: Repository, old: str, new: str) -> list[str]:
    """Those with uncommitted changes that stand in the way. HEAD is still at `old`."""
    changing = set(repository.differences(old, new))
    folders = {folder for name in changing for folder in _folders(name)}
    edited = (name for _, name in repository.status())
    return sorted({name for name in edited if name in folders or not changing.isdisjoint([name, *_folders(name)])})


def follow(repository: Repository, old: str, new: str) -> None:
    changing = set(repository.differences(old, new))
    arriving = {name: (mode, blob) for name, mode, blob, _ in repository.files(new) if name in changing}
    leaving = changing - arriving.keys()
    files = [name for name, (mode, _) in arriving.items() if mode != _SUBMODULE]
    scratch = repository.root / ".git/pressmark-incoming"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    try:
        exported = _export(repository, new, files, scratch)
        differing = {name for code, name in repository.status() if code[1] not in " D"}
        for name in leaving - differing:
            _remove(repository.root, name)
        for name in set(files) - differing:
            _replace(repository.root / name, exported / name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    removals = (f"0 {'0' * len(new)}\t{name}" for name in leaving)
    additions = (f"{mode} {blob}\t{name}" for name, (mode, blob) in arriving.items())
    repository.run("update-index", "-z", "--index-info", stdin=_request([*removals, *additions]))
    repository.run("update-index", "-q", "--refresh", success=(0, 1))


def _export(repository: Repository, commit: str, names: list[str], scratch: Path) -> Path:
    """As a checkout would write them, by the commit's own attributes."""
    folder, index = scratch / "files", {"GIT_INDEX_FILE": str(scratch / "index")}
    repository.run("read-tree", commit, env=index)
    repository.run("checkout-index", f"--prefix={folder}/", "-z", "--stdin", stdin=_request(names), env=index)
    return folder


def _remove(root: Path, name: str) -> None:
    if (root / name).is_symlink() or (root / name).is_file():
        (root / name).unlink()
    for folder in [name, *_folders(name)]:
        with suppress(OSError):  # Only an empty one goes.
            (root / folder).rmdir()


def _replace(target: Path, source: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)


def _folders(name: str) -> list[str]:
    """Innermost first."""
    return [folder.as_posix() for folder in Path(name).parents[:-1]]


def _request(records: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{record}\0" for record in records))
