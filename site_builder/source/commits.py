"""The files of commits. Those of one are worked out from those of the last, so git lists only what differs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from site_builder.diagnostics import Refused
from site_builder.source.names import as_path
from site_builder.source.repository import Repository
from site_builder.source.tree import Entry, Kind

_KINDS: dict[str, Kind] = {"120000": "symlink", "160000": "submodule"}
_MODES = {kind: mode for mode, kind in _KINDS.items()}
_PLAIN, EXECUTABLE = "100644", "100755"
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


@dataclass(frozen=True, eq=False)
class Committed(Mapping[str, str]):
    """The blob id of each file, by its name as git spells it. A submodule is no file."""

    files: Files
    _clashing: Mapping[str, Entry]
    """By name, the entries at the paths that clash."""
    _executable: frozenset[str]

    def entry(self, name: str) -> Entry | None:
        found = self.files.entries.get(as_path(name))
        return found if found and found.name == name else self._clashing.get(name)

    def stages(self, names: Iterable[str]) -> dict[str, tuple[str, str]]:
        """Mode and id of those that the commit has, submodules too."""
        entries = filter(None, map(self.entry, names))
        return {entry.name: (self._mode(entry), entry.blob) for entry in entries}

    def _mode(self, entry: Entry) -> str:
        return EXECUTABLE if entry.name in self._executable else _MODES.get(entry.kind, _PLAIN)

    def __getitem__(self, name: str) -> str:
        if (entry := self.entry(name)) is None or entry.kind == "submodule":
            raise KeyError(name)
        return entry.blob

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and super().__contains__(name)

    def __iter__(self) -> Iterator[str]:
        entries = (*self.files.entries.values(), *self._clashing.values())
        return iter({entry.name: None for entry in entries if entry.kind != "submodule"})

    def __len__(self) -> int:
        return sum(1 for _ in self)


def listed(repository: Repository, commit: str) -> list[Entry]:
    return [Entry(name, _KINDS.get(mode, "file"), size, blob) for name, mode, blob, size in repository.files(commit)]


class Commits:
    """By their full ids, which mean the same files in any repository. Threads may share one."""

    def __init__(self) -> None:
        self._kept: dict[str, Committed] = {}

    def of(self, repository: Repository, commit: str) -> Committed:
        kept = dict(self._kept)
        found = kept.pop(commit, None)
        if found is None and kept:
            found = _changed(repository, *next(reversed(kept.items())), commit)
        kept[commit] = found = _whole(repository, commit) if found is None else found
        self._kept = dict(list(kept.items())[-_KEPT_COMMITS:])
        return found


def _whole(repository: Repository, commit: str) -> Committed:
    entries = listed(repository, commit)
    files = Files.of(entries)
    clashing = {entry.name: entry for entry in entries if as_path(entry.name) in files.clashes} if files.clashes else {}
    executable = frozenset(name for name, mode, _, _ in repository.files(commit) if mode == EXECUTABLE)
    return Committed(files, clashing, executable)


def _changed(repository: Repository, old: str, before: Committed, new: str) -> Committed | None:
    """None where only a whole list tells what is wrong: names that clash, or objects that are gone."""
    if before.files.clashes:
        return None
    try:
        changes = repository.changes(old, new)
        arriving = [(name, _KINDS.get(mode, "file"), blob) for name, mode, blob in changes if blob]
        sizes = _sizes(repository, [blob for _, kind, blob in arriving if kind != "submodule"])
    except (Refused, ValueError):
        return None
    entries = dict(before.files.entries)
    for name, _, _ in changes:
        if (path := as_path(name)) in entries and entries[path].name == name:
            del entries[path]
    for name, kind, blob in arriving:
        entry = Entry(name, kind, sizes.get(blob, 0), blob)
        if entries.setdefault(as_path(name), entry) is not entry:
            return None
    executable = before._executable.difference(name for name, _, _ in changes)
    return Committed(Files(entries), {}, executable.union(name for name, mode, _ in changes if mode == EXECUTABLE))


def _sizes(repository: Repository, blobs: list[str]) -> dict[str, int]:
    """Raises ValueError if one is missing."""
    request = "".join(f"{blob}\n" for blob in blobs).encode()
    answer = repository.run("cat-file", "--batch-check=%(objectsize)", stdin=request) if blobs else b""
    return dict(zip(blobs, map(int, answer.splitlines()), strict=True))
