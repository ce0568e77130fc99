"""Which documents a query finds, and in what order. outputs/assets/search-ranking.js does the same for the site."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from site_builder.snapshot.search.corpus import Corpus
from site_builder.snapshot.search.index import Index
from site_builder.snapshot.search.query import Kind, Term
from site_builder.snapshot.search.spelling import Speller
from site_builder.snapshot.search.stems import stem

_GUESS_BESIDE_THE_WORD, _GUESS_ALONE = 0.35, 0.8
_MOST_GUESSED_WORDS = 6
_TERMS_PER_REQUIRED, _MOST_REQUIRED = 6, 3
_MOST_SCATTERED = 2


@dataclass(frozen=True)
class Match:
    """A term, and where it was found."""

    term: Term
    spellings: tuple[str, ...]
    """The term, and the words that were guessed from it."""
    strengths: dict[int, float]
    importance: float
    defining: set[int]
    """The documents that hold an identifier and have its last part in a heading."""


class Matcher:
    """Looks up one query."""

    def __init__(self, index: Index | Corpus, among: Container[str]) -> None:
        self._index, self._among, self._paths = index, among, index.paths
        self._speller = Speller(index, self._is_visible)
        self._guesses_left = _MOST_GUESSED_WORDS

    def matches(self, terms: Sequence[Term]) -> list[Match]:
        matches = []
        paired: set[str] = set()
        for term in terms:
            if term.kind is Kind.CHARACTER and term.text in paired:
                continue
            matches.append(match := self._match(term))
            if term.kind is Kind.PAIR and match.strengths:
                paired.update(term.text)
        return matches

    def _match(self, term: Term) -> Match:
        strengths = self.strengths(term.text, is_exact=term.kind is Kind.QUOTED)
        typed = len(strengths)
        guesses = self._guesses(term, is_found=bool(typed))
        factor = _GUESS_BESIDE_THE_WORD if typed else _GUESS_ALONE
        for guess in guesses:
            for number, strength in self.strengths(guess).items():
                strengths[number] = max(strengths.get(number, 0.0), strength * factor)
        holders = typed or len(strengths)
        rarity = math.log(1 + (self._index.size - holders + 0.5) / (holders + 0.5))
        defining = self._index.headed(term.member) & strengths.keys() if term.member else set()
        return Match(term, (term.text, *guesses), strengths, term.weight * rarity, defining)

    def _guesses(self, term: Term, *, is_found: bool) -> list[str]:
        if term.kind is not Kind.WORD or (is_found and not term.unfinished) or not self._guesses_left:
            return []
        self._guesses_left -= 1
        if term.parts and not is_found and self.strengths(term.parts):
            return [term.parts]
        completions = self._speller.completions(term.text)
        if is_found:
            return [word for word in completions if stem(word) != stem(term.text)]
        return completions or self._speller.corrections(term.text)

    def strengths(self, phrase: str, *, is_exact: bool = False) -> dict[int, float]:
        everywhere, paths, among = self._index.strengths(phrase, is_exact=is_exact), self._paths, self._among
        return {number: strength for number, strength in everywhere if paths[number] in among}

    def _is_visible(self, number: int) -> bool:
        return self._paths[number] in self._among


def best_documents(matches: Sequence[Match], found: Iterable[int], paths: dict[int, str], limit: int) -> list[int]:
    scores: defaultdict[int, float] = defaultdict(float)
    covered: defaultdict[int, float] = defaultdict(float)
    identifiers: Counter[int] = Counter()
    defined = Counter(number for match in matches for number in match.defining)
    for match in matches:
        importance = match.importance
        for number, strength in match.strengths.items():
            scores[number] += importance * strength
            covered[number] += importance
        if match.term.kind is Kind.IDENTIFIER:
            identifiers.update(match.strengths.keys())

    # The root favours a document with more of the query, yet lets a title outweigh a stray word.
    places = [
        (-identifiers.get(n, 0), -defined.get(n, 0), -scores[n] * math.sqrt(covered[n]), paths[n], n) for n in found
    ]
    return [place[-1] for place in heapq.nsmallest(limit, places)]


def found_by(matches: Sequence[Match]) -> set[int]:
    if quoted := [set(match.strengths) for match in matches if match.term.kind is Kind.QUOTED]:
        return set.intersection(*quoted)
    return _eligible(matches).union(*(match.strengths for match in matches if match.term.kind is Kind.IDENTIFIER))


def _eligible(matches: Sequence[Match]) -> set[int]:
    """One chance word of a long query is not enough, nor are some scattered characters of a short one."""
    main = [match for match in matches if match.term.kind in (Kind.WORD, Kind.PAIR)]
    main = [match for match in main if not match.term.incidental] or main
    if held := Counter(chain.from_iterable(match.strengths for match in main)):
        # Every other pair spans two words, and is not expected to be found.
        words = sum(0.5 if match.term.kind is Kind.PAIR else 1 for match in main)
        required = min(math.ceil(words / _TERMS_PER_REQUIRED), _MOST_REQUIRED)
        return {number for number, count in held.items() if count >= required}
    characters = [set(match.strengths) for match in matches if match.term.kind is Kind.CHARACTER]
    return set.intersection(*characters) if 0 < len(characters) <= _MOST_SCATTERED else set()
