"""Searches snapshots. An index is brought from one snapshot to the next in memory, and now and then saved to disk."""

import threading
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, compress, repeat
from pathlib import Path

from cachetools import LRUCache

from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Document, Snapshot
from site_builder.snapshot.search.corpus import Corpus
from site_builder.snapshot.search.files import IndexFiles
from site_builder.snapshot.search.index import Index
from site_builder.snapshot.search.model import Hit
from site_builder.snapshot.search.operators import Query, with_operators
from site_builder.snapshot.search.packed import PackedEntry
from site_builder.snapshot.search.query import Kind, Term, terms_of
from site_builder.snapshot.search.ranking import Match, Matcher, best_documents, found_by
from site_builder.snapshot.search.snippets import Highlighter
from site_builder.snapshot.search.text import tidy

_IN_MEMORY, _CORPORA, _MATCHERS = 2, 64, 32
_DOCUMENTS_PER_CHANGE, _MOST_CHANGES = 50, 40
"""Fewer changes than this are indexed again sooner than a whole index is saved or loaded."""
_DOCUMENTS_PER_CHANGE_AT_PUBLISH = 10
"""A publish leaves fewer than this to the next search, so that on average it pays for no more than its own change."""
_MOST_QUICK_TERMS, _MOST_QUICK_HITS, _MOST_QUICK_POSTINGS = 24, 50, 50_000
_TURN_SECONDS = 0.01
"""If a quick search gave up at once, then under load each would find the lock held by one that had gone to a thread."""

_Paths = frozenset[str]


class NotQuick(Exception):
    """The search would have to wait, or may take long. Nothing was done."""


@dataclass
class _Slot:
    """Each has its own lock, so indexing an old snapshot holds up no search of the one that is served."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    snapshot_id: str = ""
    """What the index holds now."""
    index: Index | None = None
    corpora: LRUCache[_Paths, Corpus] = field(default_factory=lambda: LRUCache(_CORPORA))
    matchers: LRUCache[tuple[_Paths, _Paths | None], Matcher] = field(default_factory=lambda: LRUCache(_MATCHERS))

    def take(self) -> Index | None:
        """Leaves it empty."""
        index, self.index, self.snapshot_id = self.index, None, ""
        self.corpora.clear()
        self.matchers.clear()
        return index

    def matcher(self, index: Index, among: Container[str], corpus: _Paths | None) -> Matcher:
        paths = among if isinstance(among, frozenset) else frozenset(filter(among.__contains__, index.paths.values()))
        if (matcher := self.matchers.pop((paths, corpus), None)) is None:
            if corpus is not None and corpus not in self.corpora:
                self.corpora[corpus] = Corpus(index, corpus)
            matcher = Matcher(index if corpus is None else self.corpora[corpus], paths)
        self.matchers[paths, corpus] = matcher  # Under these very sets, since merely equal ones are slow to compare.
        return matcher


class Indexes:
    """Threads may share one, and processes may share its folder. A damaged object of a snapshot raises Refused."""

    def __init__(self, cache: Path, in_memory: int = _IN_MEMORY) -> None:
        self._files = IndexFiles(cache / "search")
        self._slots = LRUCache[str, _Slot](in_memory)
        self._last: _Slot | None = None
        self._spare: _Slot | None = None
        self._marked = ""
        self._lock = threading.Lock()

    def ensure(self, snapshot: Snapshot, progress: Progress = silent) -> None:
        """Does now what would keep the first search waiting for long, and saves it for any process."""
        if self._files.changes_since_latest(snapshot) >= len(snapshot.documents) // _DOCUMENTS_PER_CHANGE_AT_PUBLISH:
            self._from_disk(snapshot, progress)

    def search(
        self,
        snapshot: Snapshot,
        query: str,
        among: Container[str],
        limit: int,
        *,
        syntax: bool = False,
        corpus: frozenset[str] | None = None,
        wait: bool = True,
    ) -> list[Hit]:
        """The best documents whose paths are in `among`, best first. Without `syntax`, the query has no operators.

        With `corpus`, the other documents have no part in the ranking. `among` lies within it, and is quickest as a
        frozenset that is given each time. Without `wait`, it may raise NotQuick.
        """
        asked = with_operators(tidy(query)) if syntax else Query(tidy(query))
        if not ((terms := terms_of(asked)) or asked.conditions):
            return []
        slot = self._slot(snapshot.id)
        is_quick = slot.snapshot_id == snapshot.id and _is_quick(len(terms) + len(asked.conditions), limit, snapshot)
        if not ((wait or is_quick) and slot.lock.acquire(timeout=-1 if wait else _TURN_SECONDS)):
            raise NotQuick
        try:
            if slot.index is None or slot.snapshot_id != snapshot.id:
                if not wait:
                    raise NotQuick
                slot.index, slot.snapshot_id = self._obtain(snapshot, slot), snapshot.id
            index = slot.index
            matches, numbers = _find(slot.matcher(index, among, corpus), terms, asked, snapshot, index.paths)
            best = best_documents(matches, numbers, index.paths, limit)
            documents, entries = [snapshot.documents[index.paths[n]] for n in best], list(map(index.entry, best))
        finally:
            slot.lock.release()
        if self._marked != snapshot.id:
            self._files.mark_used(snapshot.id)
            self._marked = snapshot.id
        return list(map(_hit, documents, entries, repeat(Highlighter(matches)), _matched(matches, best)))

    def forget(self) -> None:
        """Frees those in memory but the one that was used last, which the next snapshot to be searched takes over."""
        with self._lock:
            self._slots.clear()
            self._spare = self._last

    def _slot(self, snapshot_id: str) -> _Slot:
        with self._lock:
            if (slot := self._slots.get(snapshot_id)) is None:
                slot = self._slots[snapshot_id] = self._spare or _Slot()
                self._spare = None
            self._last = slot
            return slot

    def _obtain(self, snapshot: Snapshot, slot: _Slot) -> Index:
        if (index := slot.take()) and (changes := index.changes(snapshot)).size <= _MOST_CHANGES:
            index.update(snapshot, silent, changes)
            return index
        del index  # Or two would be in memory at once.
        return self._from_disk(snapshot, silent)

    def _from_disk(self, snapshot: Snapshot, progress: Progress) -> Index:
        self._marked = ""
        if own := self._files.load(snapshot.id):
            self._files.mark_used(snapshot.id)
        index = own or self._files.latest() or Index()
        changes = index.changes(snapshot)
        index.update(snapshot, progress, changes)
        if not own and changes.size >= min(index.size // _DOCUMENTS_PER_CHANGE, _MOST_CHANGES):
            with suppress(OSError):  # On a full or read-only disk, it serves from memory.
                self._files.save(snapshot, index)
        return index


def _is_quick(terms: int, limit: int, snapshot: Snapshot) -> bool:
    postings = terms * len(snapshot.manifest.documents)
    return terms <= _MOST_QUICK_TERMS and limit <= _MOST_QUICK_HITS and postings <= _MOST_QUICK_POSTINGS


def _find(
    matcher: Matcher, terms: Sequence[Term], asked: Query, snapshot: Snapshot, paths: dict[int, str]
) -> tuple[list[Match], set[int]]:
    matches = matcher.matches(terms)
    numbers = found_by(matches) if terms else matcher.visible()
    for each in asked.conditions:
        if each.key:
            numbers = {n for n in numbers if each.fits(paths[n], snapshot.documents[paths[n]].tags)}
        elif each.is_negated:
            numbers -= matcher.strengths(each.value, is_exact=True).keys()
    return matches, numbers


def _matched(matches: Sequence[Match], numbers: list[int]) -> Iterator[tuple[str, ...]]:
    """For each document. A phrase that only raises one is left out: its words are among the others."""
    shown = [match for match in matches if match.term.kind is not Kind.PHRASE]
    rows = list(zip(*[map(match.strengths.__contains__, numbers) for match in shown], strict=True))
    spellings = [match.spellings for match in shown]
    words = {row: tuple(dict.fromkeys(chain.from_iterable(compress(spellings, row)))) for row in set(rows)}
    return map(words.__getitem__, rows) if shown else repeat((), len(numbers))


def _hit(document: Document, entry: PackedEntry, highlighter: Highlighter, matched: tuple[str, ...]) -> Hit:
    if not entry.shown:
        return Hit(document.path, document.title, "", "", "", matched)
    passage, snippet = highlighter.best(entry)
    return Hit(document.path, document.title, passage.anchor, passage.heading, snippet, matched)
