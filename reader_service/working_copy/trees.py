"""Writes a commit's tree with some files changed. An index would hold every file; this reads only their folders."""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path

from site_builder.source.git_program import failure
from site_builder.source.names import folders_above
from site_builder.source.repository import Repository, algorithm_of

Changes = Mapping[str, tuple[str, str] | None]
"""Mode and blob id, by name. None removes the file."""

_FOLDER = b"40000"


def changed_tree(repository: Repository, commit: str, changes: Changes, scratch: Path) -> str:
    writer = _TreeWriter(repository, commit, changes)
    root = writer.change("", f"{commit}^{{tree}}", changes) or writer.note(b"")
    files = [scratch / tree.hex() for tree in writer.trees]
    for file, data in zip(files, writer.trees.values(), strict=True):
        file.write_bytes(data)
    names = "".join(f"{file.relative_to(repository.root).as_posix()}\n" for file in files)
    repository.run("hash-object", "-t", "tree", "-w", "--no-filters", "--stdin-paths", stdin=os.fsencode(names))
    return root.hex()


class _TreeWriter:
    def __init__(self, repository: Repository, commit: str, changes: Changes) -> None:
        self._repository, self._commit, self._algorithm = repository, commit, algorithm_of(commit)
        self._entry = re.compile(rb"0*([0-7]+) ([^\0]+)\0(.{%d})" % (len(commit) // 2), re.DOTALL)
        folders = {"", *(folder for name in changes for folder in folders_above(name))}
        # One call reads them all, but a request is a line.
        self._read = repository.blobs(f"{commit}:{folder}" for folder in folders if folder.isprintable())
        self.trees: dict[bytes, bytes] = {}
        """By id, each after those that it holds."""

    def change(self, folder: str, tree: str | None, changes: Changes) -> bytes | None:
        """The id of the folder's new tree, or None if nothing is left in it. The names start from the folder."""
        entries = self._entries(folder, tree) if tree else {}
        files: dict[bytes, tuple[bytes, bytes]] = {}
        below: dict[str, dict[str, tuple[str, str] | None]] = {}
        for name, change in changes.items():
            first, slash, rest = name.partition("/")
            if slash:
                below.setdefault(first, {})[rest] = change
            else:
                entries.pop(key := os.fsencode(name), None)
                files |= {key: (change[0].encode(), bytes.fromhex(change[1]))} if change else {}
        for name, theirs in below.items():
            old = entries.pop(key := os.fsencode(f"{name}/"), None)
            if new := self.change(f"{folder}/{name}" if folder else name, old[1].hex() if old else None, theirs):
                entries[key] = _FOLDER, new
        entries |= files
        for key in (*files, *map(os.fsencode, below)):
            if key in entries and key + b"/" in entries:
                raise failure(f"'{os.fsdecode(key)}' would be both a file and a folder.")
        lines = (b"%s %s\0%s" % (mode, key.rstrip(b"/"), held) for key, (mode, held) in sorted(entries.items()))
        return self.note(b"".join(lines)) if entries else None

    def note(self, data: bytes) -> bytes:
        tree = hashlib.new(self._algorithm, b"tree %d\0%s" % (len(data), data)).digest()
        self.trees[tree] = data
        return tree

    def _entries(self, folder: str, tree: str) -> dict[bytes, tuple[bytes, bytes]]:
        """Mode and id by name. A folder's name ends in a slash, which is how git sorts it."""
        data = self._read.get(f"{self._commit}:{folder}") or self._repository.run("cat-file", "tree", tree)
        found = self._entry.findall(data)
        return {name + b"/" if mode == _FOLDER else name: (mode, held) for mode, name, held in found}
