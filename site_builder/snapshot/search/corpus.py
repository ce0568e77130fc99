"""Some of an index's documents, ranked as if it held no others."""

import heapq
from array import array
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache

from site_builder.snapshot.search.fields import TABLE_WEIGHTS
from site_builder.snapshot.search.index import Index, Strengths, bm25

_REMEMBERED = 2048


class Corpus:
    """It answers as an Index does. One thread at a time may use it."""

    def __init__(self, index: Index, paths: Container[str]) -> None:
        self._index, self.paths = index, index.paths
        self.headed, self.spelling = index.headed, index.spelling
        numbers = {number for number, path in index.paths.items() if path in paths}
        self.size = len(numbers)
        averages = {}
        for table, lengths in index.lengths.items():
            own = [length for number, length in lengths.items() if number in numbers]
            averages[table] = sum(own) / len(own) if own else 1.0

        # Neither holds `self`, whose cycle would keep the database in memory until the collector runs.
        @lru_cache(_REMEMBERED)
        def strengths(folded: str, is_exact: bool) -> Strengths:
            found: dict[int, float] = {}
            for table, (holders, counts) in index.frequencies(folded, is_exact).items():
                weight, lengths, average = TABLE_WEIGHTS[table], index.lengths[table], averages[table]
                for number, count in zip(holders, counts, strict=True):
                    if number in numbers:
                        found[number] = found.get(number, 0.0) + weight * bm25(count, lengths[number] / average)
            return array("q", found), array("d", found.values())

        self._strengths = strengths
        self._holders = lru_cache(_REMEMBERED)(lambda word: len(numbers.intersection(index.spelling(word))))

    def strengths(self, folded: str, *, is_exact: bool = False) -> Iterator[tuple[int, float]]:
        return zip(*self._strengths(folded, is_exact), strict=True)

    def words_from(self, prefix: str) -> Iterable[str]:
        return self._commonest_first(self._index.counts_from(prefix))

    def words_among(self, words: Iterable[str]) -> Iterable[str]:
        return self._commonest_first(self._index.counts_among(words))

    def _commonest_first(self, counts: Iterable[tuple[str, int]]) -> Iterator[str]:
        """A word is no commoner here than in the index, so only those that come to the top are counted."""
        waiting = [(-count, word, False) for word, count in counts]
        while waiting:
            _, word, is_counted = heapq.heappop(waiting)
            if is_counted:
                yield word
            elif holders := self._holders(word):
                heapq.heappush(waiting, (-holders, word, True))
