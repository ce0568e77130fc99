"""Finds git's files on a disk that spells their names otherwise.

A disk that ignores letter case (macOS, Windows) answers to `faq.md` with the file `FAQ.md`. Names that differ only in
Unicode form are one path to Pressmark, whether or not the disk tells them apart.
"""

import os
import posixpath
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePath

from site_builder.source.names import as_path, fold, folders_above


def folded(name: str) -> str:
    return fold(as_path(name))


def git_names(root: PurePath, places: Iterable[PurePath]) -> list[str]:
    """Of those system paths that are in the repository: with "/" on every system, and empty for the root."""
    plain = (type(root)(posixpath.normpath(place.as_posix())) for place in places)
    return ["/".join(place.relative_to(root).parts) for place in plain if place.is_relative_to(root)]


class Spellings:
    """Each folder is listed once, so this stands for one moment. `tracked` are the names in a commit."""

    def __init__(self, root: Path, tracked: Collection[str]) -> None:
        self._root, self.tracked = root, tracked
        self._listings: dict[str, set[str]] = {}

    def find(self, name: str) -> str | None:
        """The disk's own spelling of the file or folder that this name leads to."""
        return name if self._is_exact(name) else next(iter(self.places(name)), None)

    def places(self, name: str) -> list[str]:
        """As `find`, but all of them: a disk may hold one path in several Unicode forms."""
        folder, _, last = name.rpartition("/")
        return [
            posixpath.join(place, entry)
            for place in (self.places(folder) if folder else [""])
            for entry in self._entries(place, last)
        ]

    def twins(self, name: str, among: Iterable[str]) -> list[str]:
        """The names among these that lead to the same file."""
        key, found = folded(name), self.find(name)
        return [other for other in among if found and folded(other) == key and self.find(other) == found]

    def tracked_twins(self, name: str) -> list[str]:
        return self.twins(name, self._by_fold.get(folded(name), ()))

    def known_as(self, name: str) -> str | None:
        """The tracked name of the file that this name leads to, or else, as after a rename, the disk's spelling."""
        found = self.find(name)
        if found is None or found in self.tracked:
            return found
        return next((twin for twin in self.tracked_twins(name) if self._is_no_rename(twin, found)), found)

    def holder(self, name: str) -> str | None:
        """As `known_as`, but a tracked name also where the user has renamed the file or a folder above it."""
        known = self.known_as(name)
        if known is None or known in self.tracked:
            return known
        last = posixpath.basename(known)
        return min(self.tracked_twins(name), key=lambda twin: posixpath.basename(twin) != last, default=known)

    def respell(self, name: str, earlier: "Spellings") -> None:
        """Renames a tracked file and its folders to git's spelling, but keeps a change of case that the user made.

        `earlier` is the commit that the files come from. No content changes, so a kill between renames does no harm.
        """
        for wanted in (*folders_above(name), name):
            found, target = self.find(wanted), self._root / wanted
            if found is None or found == wanted or found in self.prefixes:
                continue
            if wanted != name and not (self._root / found).is_dir():
                return
            if os.path.lexists(target) and wanted in earlier.prefixes and found not in earlier.prefixes:
                continue
            with suppress(OSError):  # Windows does not rename a folder that is in use. The name still leads to it.
                target.parent.mkdir(parents=True, exist_ok=True)
                (self._root / found).rename(target)
            self._listings.clear()

    def _is_no_rename(self, name: str, found: str) -> bool:
        """git may have both `Docs/a.md` and `docs/b.md`, for which such a disk has one folder."""
        return all(
            as_path(posixpath.basename(ours)) == as_path(posixpath.basename(theirs)) or _step(theirs) in self._steps
            for ours, theirs in zip((*folders_above(name), name), (*folders_above(found), found), strict=True)
        )

    def _is_exact(self, name: str) -> bool:
        folder, _, last = name.rpartition("/")
        return (not folder or self._is_exact(folder)) and last in self._listing(folder)

    def _entries(self, folder: str, last: str) -> list[str]:
        listing = self._listing(folder)
        if last.isascii() and last in listing:
            return [last]
        is_there = os.path.lexists(self._root / folder / last)
        if last.isascii() and not is_there:
            return []
        same = sorted((entry for entry in listing if as_path(entry) == as_path(last)), key=last.__ne__)
        if same or not is_there:
            return same
        return [entry for entry in listing if folded(entry) == folded(last)] or [last]

    def _listing(self, folder: str) -> set[str]:
        if folder not in self._listings:
            self._listings[folder] = set()
            with suppress(OSError):
                if not (self._root / folder).is_symlink():
                    self._listings[folder] = {*os.listdir(self._root / folder)}  # noqa: PTH208  Only names are needed.
        return self._listings[folder]

    @cached_property
    def _by_fold(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for name in self.tracked:
            groups.setdefault(folded(name), []).append(name)
        return groups

    @cached_property
    def prefixes(self) -> set[str]:
        """The tracked names and their folders."""
        return {*self.tracked, *(folder for name in self.tracked for folder in folders_above(name))}

    @cached_property
    def _steps(self) -> set[tuple[str, str]]:
        return set(map(_step, self.prefixes))


def _step(name: str) -> tuple[str, str]:
    """A file or folder by its own spelling, however the folders above it are spelled."""
    folder, _, last = name.rpartition("/")
    return folded(folder), as_path(last)
