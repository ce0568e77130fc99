"""The files of commits. Those of one are worked out from those of the last, so git lists only what differs."""

import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from site_builder.diagnostics import Refused
from site_builder.source.names import as_path
from site_builder.source.repository import Repository
from site_builder.source.tree import Entry, Kind

_KINDS: dict[str, Kind] = {"120000": "symlink", "160000": "submodule"}
_RAW_DIFF = ("--raw", "-r", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
_KEPT_COMMITS = 4
"""A publish asks several times for each of its two."""


class Files(NamedTuple):
    entries: Mapping[str, Entry]
    """By tree path."""
    clashes: frozenset[str] = frozenset()
    """Paths that more than one stored name has."""

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Files":
        by_path: dict[str, Entry] = {}
        clashes = set()
        for entry in entries:
            path = as_path(entry.name)
            if path in by_path:
                clashes.add(path)
            by_path[path] = entry
        return cls(by_path, frozenset(clashes))


def listed(repository: Repository, commit: str) -> list[Entry]:
    return [Entry(name, _KINDS.get(mode, "file"), size, blob) for name, mode, blob, size in repository.files(commit)]


class Commits:
    """By their full ids, which mean the same files in any repository. Threads may share one."""

    def __init__(self) -> None:
        self._kept: dict[str, Files] = {}

    def files(self, repository: Repository, commit: str) -> Files:
        kept = dict(self._kept)
        files = kept.pop(commit, None)
        if files is None and kept:
            files = _changed(repository, *next(reversed(kept.items())), commit)
        kept[commit] = files = files or Files.of(listed(repository, commit))
        self._kept = dict(list(kept.items())[-_KEPT_COMMITS:])
        return files


def _changed(repository: Repository, old: str, before: Files, new: str) -> Files | None:
    """None where only a whole list tells what is wrong: names that clash, or objects that are gone."""
    if before.clashes:
        return None
    try:
        fields = os.fsdecode(repository.run("diff-tree", *_RAW_DIFF, old, new)).split("\0")
        changes = [(name, facts.split()) for facts, name in zip(fields[::2], fields[1::2], strict=False)]
        arriving = [(name, _KINDS.get(mode, "file"), blob) for name, (_, mode, _, blob, how) in changes if how != "D"]
        sizes = _sizes(repository, [blob for _, kind, blob in arriving if kind != "submodule"])
    except (Refused, ValueError):
        return None
    entries = dict(before.entries)
    for name, _ in changes:
        if (path := as_path(name)) in entries and entries[path].name == name:
            del entries[path]
    for name, kind, blob in arriving:
        entry = Entry(name, kind, sizes.get(blob, 0), blob)
        if entries.setdefault(as_path(name), entry) is not entry:
            return None
    return Files(entries)


def _sizes(repository: Repository, blobs: list[str]) -> dict[str, int]:
    """Raises ValueError if one is missing."""
    request = "".join(f"{blob}\n" for blob in blobs).encode()
    answer = repository.run("cat-file", "--batch-check=%(objectsize)", stdin=request) if blobs else b""
    return dict(zip(blobs, map(int, answer.splitlines()), strict=True))
