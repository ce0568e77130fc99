"""The words that an unfinished or mistyped word may stand for."""

from collections.abc import Iterable, Iterator, Set
from difflib import get_close_matches
from itertools import islice
from string import ascii_lowercase

from site_builder.snapshot.search.corpus import Corpus
from site_builder.snapshot.search.index import Index
from site_builder.snapshot.search.stems import stem

_MOST_COMPLETIONS = 8
_MOST_CORRECTIONS = 3
_SHORTEST_PREFIX = 2
_SHORTEST_SWAPPED, _SHORTEST_MISTYPED, _SHORTEST_MISTYPED_TWICE, _LONGEST_MISTYPED = 4, 5, 8, 24
_LIKENESS = 0.8


class Speller:
    """It offers only words of visible documents, so that a guess tells nothing of the others."""

    def __init__(self, index: Index | Corpus, hidden: Set[int]) -> None:
        self._index, self._hidden = index, hidden

    def completions(self, prefix: str) -> list[str]:
        if len(prefix) < _SHORTEST_PREFIX:
            return []
        return list(islice(self._offered(self._index.words_from(prefix)), _MOST_COMPLETIONS))

    def corrections(self, word: str) -> list[str]:
        if not (word.isalpha() and _SHORTEST_SWAPPED <= len(word) <= _LONGEST_MISTYPED):
            return []
        found = list(islice(self._offered(self._index.words_among(set(_slips(word)))), _MOST_CORRECTIONS))
        if found or len(word) < _SHORTEST_MISTYPED_TWICE:
            return found
        near = [other for other in self._index.words_from(word[:3]) if abs(len(other) - len(word)) <= 2]
        return list(islice(self._offered(get_close_matches(word, near, len(near) + 1, _LIKENESS)), 1))

    def _offered(self, words: Iterable[str]) -> Iterator[str]:
        """One for each stem, which finds the other forms."""
        stems = set()
        for word in words:
            if stem(word) not in stems and self._is_visible(word):
                stems.add(stem(word))
                yield word

    def _is_visible(self, word: str) -> bool:
        return not self._hidden or any(number not in self._hidden for number in self._index.spelling(word))


def _slips(word: str) -> Iterator[str]:
    """What is one slip of the finger away. Almost any short word is that near to another, so there only swaps count."""
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:2] + after[:1] + after[2:]
        if len(word) >= _SHORTEST_MISTYPED:
            yield before + after[1:]
            for letter in {*ascii_lowercase, *word}:
                yield before + letter + after
                yield before + letter + after[1:]
