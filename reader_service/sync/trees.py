"""Reads and writes git's trees. No file, index or ref of the working copy changes, so no lock is needed."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from reader_service.working_copy.contents import records
from site_builder.source.repository import Repository

_STAND_IN = "Pressmark <pressmark@pressmark.invalid> 1 +0000"
_MOST_RENAMES = 7000
"""As in git's own merge, so that both find the same ones."""


class File(NamedTuple):
    name: str
    mode: str
    blob: str

    @property
    def is_plain(self) -> bool:
        """Neither a symbolic link nor a submodule."""
        return self.mode.startswith("100")


def tree_of(repository: Repository, commit: str) -> str:
    return repository.run("rev-parse", f"{commit}^{{tree}}").decode().strip()


def files_of(repository: Repository, tree: str) -> dict[str, File]:
    return {name: File(name, mode, blob) for name, mode, blob, _ in repository.files(tree)}


def with_files(repository: Repository, tree: str, names: Iterable[str], files: Mapping[str, File]) -> str:
    """The tree with each of these names as in `files`, or else removed."""
    if not (ordered := sorted(names, key=files.__contains__)):
        return tree
    lines = (f"{files[n].mode} {files[n].blob}\t{n}" if n in files else f"0 {'0' * len(tree)}\t{n}" for n in ordered)
    with tempfile.TemporaryDirectory() as folder:
        env = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        repository.run("read-tree", tree, env=env)
        repository.run("update-index", "-z", "--index-info", stdin=records(lines), env=env)
        return repository.run("write-tree", env=env).decode().strip()


def content(repository: Repository, file: File) -> bytes:
    return repository.run("cat-file", "blob", file.blob)


def with_content(repository: Repository, file: File, data: bytes) -> File:
    return file._replace(blob=write_object(repository, "blob", data))


def write_object(repository: Repository, kind: str, data: bytes) -> str:
    return repository.run("hash-object", "-t", kind, "-w", "--stdin", stdin=data).decode().strip()


def stand_in(repository: Repository, tree: str, *parents: str) -> str:
    """A commit that belongs to no branch. It has no time, so asking again leaves no further object behind."""
    lines = (f"tree {tree}", *(f"parent {parent}" for parent in parents), f"author {_STAND_IN}")
    return write_object(repository, "commit", "\n".join((*lines, f"committer {_STAND_IN}", "", "Base\n")).encode())


def renames(repository: Repository, old: str, new: str) -> list[tuple[str, str]]:
    options = ("-r", "-z", "-M", f"-l{_MOST_RENAMES}", "--diff-filter=R", "--name-status")
    fields = os.fsdecode(repository.run("diff-tree", *options, old, new)).split("\0")
    return list(zip(fields[1::3], fields[2::3], strict=True))
