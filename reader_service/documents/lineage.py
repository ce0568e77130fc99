"""What became of each note of an old snapshot, for all that is known of any note and whoever asks.

It decides what stays closed, so where a note may have become several, it counts as having become them all.
"""

import posixpath
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from reader_service.documents.likeness import ALIKE, likeness, pairs_of_words
from reader_service.documents.sources import SnapshotSources, Source

Moves = Mapping[str, tuple[str, ...]]
"""By a note's path in one snapshot, its paths in the next. None are left if it was deleted."""


class End(NamedTuple):
    path: str
    snapshot_id: str
    """The last that has the note."""


class Lineage:
    """Threads may share one. It reads no further back than it is asked about."""

    def __init__(self, ids: Sequence[str], moves_between: Callable[[str, str], Moves]) -> None:
        """`ids` are those of the log, oldest first."""
        self._ids = [*dict.fromkeys(each for each in ids if each != ids[-1]), ids[-1]]
        self._places = {snapshot_id: place for place, snapshot_id in enumerate(self._ids)}
        self._moves_between, self._lock = moves_between, threading.Lock()
        self._known_from = len(self._ids) - 1
        self._moves: dict[str, list[tuple[int, tuple[str, ...]]]] = {}
        """By path: each place in the log after which its note moved, and where to. The latest first."""

    def reach(self, snapshot_id: str) -> None:
        while self._known_from > self._places[snapshot_id]:
            with self._lock:
                if (place := self._known_from - 1) >= self._places[snapshot_id]:
                    for path, later in self._moves_between(*self._ids[place : place + 2]).items():
                        self._moves.setdefault(path, []).append((place, later))
                    self._known_from = place

    def ends(self, snapshot_id: str, path: str) -> Iterator[End]:
        self.reach(snapshot_id)
        trail = [(path, self._places[snapshot_id])]
        for name, since in trail:  # The loop also visits what it appends.
            later = (move for move in reversed(self._moves.get(name, ())) if move[0] >= since)
            place, names = next(later, (len(self._ids) - 1, ()))
            trail += [(each, place + 1) for each in names if (each, place + 1) not in trail]
            if not names:
                yield End(name, self._ids[place])


def moves(old: SnapshotSources, new: SnapshotSources, read: Callable[[str], bytes]) -> Moves:
    before, after = old.apart_from(new), new.apart_from(old)
    added = [source for path, source in after.items() if path not in before]
    by_source: dict[str, list[str]] = {}
    for path, source in after.items():
        if path not in before or before[path].source_sha256 != source.source_sha256:
            by_source.setdefault(source.source_sha256, []).append(path)
    sources = {source.source_sha256 for source in before.values()}
    edited = [source for source in added if source.source_sha256 not in sources]

    @cache
    def words(source: Source) -> frozenset[tuple[str, str]]:
        return pairs_of_words(read(source.markdown_sha256).decode())

    def alike(lost: Source) -> list[str]:
        namesakes = [each.path for each in edited if posixpath.basename(each.path) == posixpath.basename(lost.path)]
        return namesakes or [each.path for each in edited if likeness(words(lost), words(each)) >= ALIKE]

    found: dict[str, tuple[str, ...]] = {}
    for path, source in before.items():
        same = by_source.get(source.source_sha256, [])
        if path not in after:
            found[path] = tuple(same or alike(source))
        elif same and after[path].source_sha256 != source.source_sha256:
            found[path] = (path, *same)  # It moved, and another note took its name.
    return found
