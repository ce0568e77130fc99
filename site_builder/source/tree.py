"""The files of a commit, a working tree or a plain folder, which all read alike.

A *tree path* is POSIX and NFC, and runs from the repository's root, or from the workspace if there is no repository.
"""

import hashlib
import os
import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec import Struct

from site_builder.chunks import CHUNK_BYTES, NewHash, checked, has_hash, hash_and_size, read_chunks
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.memory_cache import MemoryCache
from site_builder.plain_files import read_file
from site_builder.source import lfs
from site_builder.source.names import as_path, nfc
from site_builder.source.repository import Repository, algorithm_of

Kind = Literal["file", "symlink", "submodule"]

_MOST_SYMLINKS = 40
_LOST = "git has lost this file's contents. Run `git fsck`, or clone again."


class Entry(Struct, frozen=True):
    name: str
    """The path as it is stored, in whatever Unicode form."""
    kind: Kind
    size: int
    blob: str = ""
    """Set if the bytes are the committed ones."""
    data: bytes | None = None
    """Set if the bytes are in no file."""

    @property
    def new_hash(self) -> NewHash:
        """Given the bytes, it comes to `blob`."""
        return partial(hashlib.new, algorithm_of(self.blob), b"blob %d\0" % self.size)


class Route(NamedTuple):
    real: str | None
    """Where a path leads, whether or not anything is there. None if that is outside the tree, or a loop."""
    symlinks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tree:
    root: Path
    prefix: str
    """The tree path of the workspace; empty at the root."""
    entries: Mapping[str, Entry]
    memory: MemoryCache
    """The caller's, for every stage that reads this tree."""
    clashes: frozenset[str] = frozenset()
    """Paths that more than one stored name has."""
    repository: Repository | None = None
    commit: str | None = None
    base: "Tree | None" = None
    """The tree of `commit`, if this one may differ from it."""

    def locate(self, workspace_path: str) -> str | None:
        """The tree path, or None if it is outside the tree."""
        path = posixpath.normpath(posixpath.join(self.prefix, nfc(workspace_path)))
        if path.startswith(("/", "../")) or path == "..":
            return None
        return "" if path == "." else path

    def workspace_path(self, path: str) -> str:
        return posixpath.relpath(f"/{path}", f"/{self.prefix}") if self.prefix else path

    def is_file(self, path: str) -> bool:
        return path in self.entries and self.entries[path].kind == "file"

    def follow(self, path: str) -> Route:
        """By the tree's own entries, never the disk's, so that a commit and its checkout agree."""
        if self.is_file(path):
            return Route(path)
        done: list[str] = []
        ahead, symlinks = path.split("/"), list[str]()
        while ahead:
            part = ahead.pop(0)
            if part == "..":
                if not done:
                    return Route(None, tuple(symlinks))
                done.pop()
            elif (here := "/".join([*done, part])) in self._targets:
                symlinks.append(here)
                if self._targets[here].startswith("/") or len(symlinks) > _MOST_SYMLINKS:
                    return Route(None, tuple(symlinks))
                ahead[:0] = self._targets[here].split("/")
            elif part not in ("", "."):
                done.append(part)
        return Route("/".join(done), tuple(symlinks))

    def edits_since(self, other: "Tree") -> list[str] | None:
        """The files that may hold other bytes than they do in `other`. None if more than that may differ."""
        before = other.entries
        is_alike = (self.root, self.prefix, self.clashes) == (other.root, other.prefix, other.clashes)
        if not is_alike or len(self.entries) != len(before):
            return None
        if (edited := self._commits_differences(other)) is None:
            edited = [path for path, entry in self.entries.items() if not entry.blob or before.get(path) != entry]
        return edited if all(self.is_file(path) and other.is_file(path) for path in edited) else None

    def _commits_differences(self, other: "Tree") -> list[str] | None:
        """If both are commits as they stand. A publish has asked git for these already."""
        if self.repository and self.commit and other.commit and not (self.base or other.base):
            with suppress(Refused):
                is_same = self.commit == other.commit
                return [] if is_same else list(map(as_path, self.repository.differences(other.commit, self.commit)))
        return None

    def share_symlinks(self, other: "Tree") -> None:
        """Spares a search for them in a tree that has the same."""
        vars(self)["_targets"] = other._targets

    @property
    def symlinks(self) -> Collection[str]:
        return self._targets.keys()

    def size(self, path: str) -> int:
        pointer = self._lfs_pointer(path)
        return pointer.size if pointer else self.entries[path].size

    def read(self, path: str) -> bytes:
        found = self.read_all([path])[path]
        if isinstance(found, Diagnostic):
            raise Refused(found)
        return found

    def stream(self, path: str) -> Iterator[bytes]:
        """As `read`, for a file of any size."""
        entry, file = self.entries[path], self.root / self.entries[path].name
        try:
            if pointer := self._lfs_pointer(path):
                if (found := pointer.find(self._lfs_candidates(path, pointer))) is None:
                    raise Refused(self._lfs_missing(path))
                yield from checked(read_chunks(found), pointer.sha256, partial(self._changed, path))
            elif entry.data is not None or entry.size <= CHUNK_BYTES:
                yield self.read(path)
            elif not (entry.blob and self.repository):
                yield from read_chunks(file)
            elif file.is_file() and has_hash(file, entry.blob, entry.new_hash):
                yield from checked(read_chunks(file), entry.blob, partial(self._changed, path), entry.new_hash)
            else:
                lost = partial(Refused, self._unreadable(path, _LOST))
                yield from checked(self.repository.blob_chunks(entry.blob), entry.blob, lost, entry.new_hash)
        except OSError as problem:
            raise Refused(self._not_read(path, problem)) from problem

    def read_all(self, paths: Iterable[str]) -> dict[str, bytes | Diagnostic]:
        """The bytes of each file, or why they cannot be had."""
        pointers = {path: self._lfs_pointer(path) for path in paths}
        found = self._stored(path for path, pointer in pointers.items() if pointer is None)
        return found | {path: self._lfs_content(path, pointer) for path, pointer in pointers.items() if pointer}

    def _stored(self, paths: Iterable[str]) -> dict[str, bytes | Diagnostic]:
        found: dict[str, bytes | Diagnostic] = {}
        in_git = {}
        for path in paths:
            entry = self.entries[path]
            try:
                data = self._without_git(entry)
            except OSError as problem:
                found[path] = self._not_read(path, problem)
                continue
            if data is None:
                in_git[path] = entry.blob
            else:
                found[path] = data
        blobs = self.repository.blobs(in_git.values()) if self.repository else {}
        for path, blob in in_git.items():
            found[path] = blobs[blob] if blob in blobs else self._unreadable(path, _LOST)
        return found

    def _without_git(self, entry: Entry) -> bytes | None:
        if entry.data is not None:
            return entry.data
        file = f"{self.root}/{entry.name}"
        if not entry.blob:
            return bytes(Path(file).readlink()) if entry.kind == "symlink" else read_file(file)
        if entry.size == 0:
            return b""
        # A checked-out file with the blob's hash is the blob, and reading it spares a process.
        with suppress(OSError):
            if os.lstat(file).st_size == entry.size:
                data = read_file(file)
                if hash_and_size([data], entry.new_hash)[0] == entry.blob:
                    return data
        return None

    def _lfs_pointer(self, path: str) -> lfs.Pointer | None:
        return self._lfs_pointers.get(path) if self.entries[path].size in lfs.POINTER_SIZES else None

    def _lfs_content(self, path: str, pointer: lfs.Pointer) -> bytes | Diagnostic:
        data = pointer.content(self._lfs_candidates(path, pointer))
        return self._lfs_missing(path) if data is None else data

    def _lfs_candidates(self, path: str, pointer: lfs.Pointer) -> list[Path]:
        stored = [pointer.stored_in(self._lfs_folder)] if self._lfs_folder else []
        return [*stored, self.root / self.entries[path].name]

    def _lfs_missing(self, path: str) -> Diagnostic:
        message = "This is a Git LFS pointer, and the file that it stands for is not here. Run `git lfs pull`."
        return error("lfs_missing", message, self.workspace_path(path))

    def _changed(self, path: str) -> Refused:
        return Refused(error("file_changed", "This changed while it was read. Try again.", self.workspace_path(path)))

    def _not_read(self, path: str, problem: OSError) -> Diagnostic:
        return self._unreadable(path, f"This file cannot be read: {problem.strerror}.")

    def _unreadable(self, path: str, message: str) -> Diagnostic:
        return error("unreadable", message, self.workspace_path(path))

    @cached_property
    def _targets(self) -> dict[str, str]:
        found = self._stored(path for path, entry in self.entries.items() if entry.kind == "symlink")
        return {path: nfc(data.decode(errors="replace")) for path, data in found.items() if isinstance(data, bytes)}

    @cached_property
    def _lfs_pointers(self) -> dict[str, lfs.Pointer]:
        found = self._stored(path for path, entry in self.entries.items() if entry.size in lfs.POINTER_SIZES)
        return {path: ptr for path, data in found.items() if isinstance(data, bytes) and (ptr := lfs.as_pointer(data))}

    @cached_property
    def _lfs_folder(self) -> Path | None:
        return self.repository.lfs_folder() if self.repository else None
