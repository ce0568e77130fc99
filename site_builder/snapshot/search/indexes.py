"""Searches snapshots. An index comes from memory, else from disk, else from the last one and what has changed."""

import threading
from collections.abc import Container, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cachetools import LRUCache

from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Document, Snapshot
from site_builder.snapshot.search.corpus import Corpus
from site_builder.snapshot.search.fields import Entry, digest_of
from site_builder.snapshot.search.files import IndexFiles
from site_builder.snapshot.search.index import Index
from site_builder.snapshot.search.model import Hit
from site_builder.snapshot.search.operators import Query, with_operators
from site_builder.snapshot.search.query import Kind, terms_of
from site_builder.snapshot.search.ranking import Match, Matcher, best_documents, found_by
from site_builder.snapshot.search.snippets import Highlighter
from site_builder.snapshot.search.text import tidy

_IN_MEMORY, _CORPORA = 2, 64
_DOCUMENTS_PER_CHANGE = 50
_MOST_CHANGES = 40


@dataclass
class _Slot:
    """Each snapshot has its own lock, so indexing an old one holds up no search of the one that is served."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    index: Index | None = None
    corpora: LRUCache[frozenset[str], Corpus] = field(default_factory=lambda: LRUCache(_CORPORA))


class Indexes:
    """Threads may share one, and processes may share its folder. A damaged object of a snapshot raises Refused."""

    def __init__(self, cache: Path, in_memory: int = _IN_MEMORY) -> None:
        self._files = IndexFiles(cache / "search")
        self._slots = LRUCache[str, _Slot](in_memory)
        self._lock = threading.Lock()

    def is_at_hand(self, snapshot: Snapshot) -> bool:
        """Whether the first search would hardly wait."""
        return _is_near(self._files.latest_digests(), snapshot)

    def ensure(self, snapshot: Snapshot, progress: Progress = silent) -> None:
        """Does now what would keep the first search waiting."""
        if self.is_at_hand(snapshot):
            return
        slot = self._slot(snapshot.id)
        with slot.lock:
            slot.index = self._obtain(snapshot, progress)
            slot.corpora.clear()

    def search(
        self,
        snapshot: Snapshot,
        query: str,
        among: Container[str],
        limit: int,
        *,
        syntax: bool = False,
        corpus: frozenset[str] | None = None,
    ) -> list[Hit]:
        """The best documents whose paths are in `among`, best first. Without `syntax`, the query has no operators.

        With `corpus`, the other documents have no part in the ranking. `among` lies within it.
        """
        asked = with_operators(tidy(query)) if syntax else Query(tidy(query))
        if not ((terms := terms_of(asked)) or asked.conditions):
            return []
        slot = self._slot(snapshot.id)
        with slot.lock:
            index = slot.index = slot.index or self._obtain(snapshot, silent)
            if corpus is not None and corpus not in slot.corpora:
                slot.corpora[corpus] = Corpus(index, corpus)
            matcher, paths = Matcher(index if corpus is None else slot.corpora[corpus], among), index.paths
            matches = matcher.matches(terms)
            numbers = found_by(matches) if terms else {number for number, path in paths.items() if path in among}
            for each in asked.conditions:
                if each.key:
                    numbers = {n for n in numbers if each.fits(paths[n], snapshot.documents[paths[n]].tags)}
                elif each.is_negated:
                    numbers -= matcher.strengths(each.value, is_exact=True).keys()
            found = {number: index.entry(number) for number in best_documents(matches, numbers, paths, limit)}
        self._files.mark_used(snapshot.id)
        highlighter = Highlighter(matches)
        return [
            _hit(snapshot.documents[paths[number]], entry, highlighter, _matched(matches, number))
            for number, entry in found.items()
        ]

    def forget(self) -> None:
        """Frees those in memory."""
        with self._lock:
            self._slots.clear()

    def _slot(self, snapshot_id: str) -> _Slot:
        with self._lock:
            return self._slots.setdefault(snapshot_id, _Slot())

    def _obtain(self, snapshot: Snapshot, progress: Progress) -> Index:
        if index := self._files.load(snapshot.id):
            self._files.mark_used(snapshot.id)
            return index
        index = self._files.latest() or Index()
        is_near = _is_near(index.digests().keys(), snapshot)
        index.update(snapshot, progress)
        if not is_near:
            with suppress(OSError):  # On a full or read-only disk, it serves from memory.
                self._files.save(snapshot.id, index)
        return index


def _is_near(digests: Set[bytes], snapshot: Snapshot) -> bool:
    """Whether so few documents differ from an index that to index them again is quicker than to save another."""
    wanted = set(map(digest_of, snapshot.manifest.documents))
    changes = max(len(wanted - digests), len(digests - wanted))
    return changes < min(len(wanted) // _DOCUMENTS_PER_CHANGE, _MOST_CHANGES)


def _matched(matches: Sequence[Match], number: int) -> tuple[str, ...]:
    """A phrase that only raises a document is left out: its words are among the others."""
    held = (match for match in matches if number in match.strengths and match.term.kind is not Kind.PHRASE)
    return tuple(dict.fromkeys(spelling for match in held for spelling in match.spellings))


def _hit(document: Document, entry: Entry, highlighter: Highlighter, matched: tuple[str, ...]) -> Hit:
    if not entry.passages:
        return Hit(document.path, document.title, "", "", "", matched)
    passage = highlighter.best(entry.passages)
    # A heading that is followed at once by another shows the next text.
    shown = next((each for each in entry.passages[entry.passages.index(passage) :] if each.text), passage)
    return Hit(document.path, document.title, passage.anchor, passage.heading, highlighter.snippet(shown), matched)
