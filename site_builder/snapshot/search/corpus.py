"""Some of an index's documents, ranked as if it held no others."""

import heapq
from collections.abc import Container, Iterable, Iterator

from site_builder.snapshot.search.fields import TABLE_WEIGHTS
from site_builder.snapshot.search.index import Index, Strengths, bm25, compact


class Corpus:
    """It answers as an Index does, until that is updated. One thread at a time may use it."""

    def __init__(self, index: Index, paths: Container[str]) -> None:
        self._index, self.paths, self.memo = index, index.paths, index.memo
        self.headed, self.spelling = index.headed, index.spelling
        self._numbers = {number for number, path in index.paths.items() if path in paths}
        self.size = len(self._numbers)
        self._averages = {}
        for table, lengths in index.lengths.items():
            own = [length for number, length in lengths.items() if number in self._numbers]
            self._averages[table] = sum(own) / len(own) if own else 1.0
        self._key = object()  # With `self` in the memo's keys, a cycle would keep the database in memory.

    def strengths(self, folded: str, *, is_exact: bool = False) -> Iterator[tuple[int, float]]:
        return zip(*self.memo.get((self._key, folded, is_exact), lambda: self._score(folded, is_exact)), strict=True)

    def words_from(self, prefix: str) -> Iterable[str]:
        return self._commonest_first(self._index.counts_from(prefix))

    def words_among(self, words: Iterable[str]) -> Iterable[str]:
        return self._commonest_first(self._index.counts_among(words))

    def _score(self, folded: str, is_exact: bool) -> Strengths:
        found: dict[int, float] = {}
        for table, holders, counts in self._index.frequencies(folded, is_exact=is_exact):
            weight, lengths, average = TABLE_WEIGHTS[table], self._index.lengths[table], self._averages[table]
            for number, count in zip(holders, counts, strict=True):
                if number in self._numbers:
                    found[number] = found.get(number, 0.0) + weight * bm25(count, lengths[number] / average)
        return compact(found)

    def _holders(self, word: str) -> int:
        return self.memo.get((self._key, word), lambda: len(self._numbers.intersection(self.spelling(word))))

    def _commonest_first(self, counts: Iterable[tuple[str, int]]) -> Iterator[str]:
        """A word is no commoner here than in the index, so only those that come to the top are counted."""
        waiting = [(-count, word, False) for word, count in counts]
        while waiting:
            _, word, is_counted = heapq.heappop(waiting)
            if is_counted:
                yield word
            elif holders := self._holders(word):
                heapq.heappush(waiting, (-holders, word, True))
