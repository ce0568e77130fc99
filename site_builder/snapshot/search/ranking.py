"""Which documents a query finds, and in what order. outputs/assets/search-ranking.js does the same for the site."""

import math
from collections import Counter
from collections.abc import Container, Sequence
from itertools import chain, repeat
from operator import mul

from msgspec import Struct

from site_builder.snapshot.search.corpus import Corpus
from site_builder.snapshot.search.index import Index, Strengths, compact
from site_builder.snapshot.search.query import Kind, Term
from site_builder.snapshot.search.spelling import Speller
from site_builder.snapshot.search.stems import stem

_GUESS_BESIDE_THE_WORD, _GUESS_ALONE = 0.35, 0.8
_MOST_GUESSED_WORDS = 6
_TERMS_PER_REQUIRED, _MOST_REQUIRED = 6, 3
_MOST_SCATTERED = 2
_ROUNDING = 1 + 1e-9

_Place = tuple[int, int, float, str, int]
"""The best is the lowest. It ends with the document's number."""


class Match(Struct, frozen=True):
    """A term, and where it was found."""

    term: Term
    spellings: tuple[str, ...]
    """The term, and the words that were guessed from it."""
    strengths: dict[int, float]
    strongest: float
    importance: float
    defining: set[int]
    """The documents that hold an identifier and have its last part in a heading."""


class Matcher:
    """Looks up queries among some of an index's documents, until that is updated. One thread at a time may use it."""

    def __init__(self, index: Index | Corpus, among: Container[str]) -> None:
        self._index = index
        self._hidden = {number for number, path in index.paths.items() if path not in among}
        self._speller = Speller(index, self._hidden)
        self._key = object()  # With `self` in the memo's keys, a cycle would keep the database in memory.

    def matches(self, terms: Sequence[Term]) -> list[Match]:
        matches = []
        paired: set[str] = set()
        guesses_left = _MOST_GUESSED_WORDS
        for term in terms:
            if term.kind is Kind.CHARACTER and term.text in paired:
                continue
            strengths = self.strengths(term.text, is_exact=term.kind is Kind.QUOTED)
            is_guessed = term.kind is Kind.WORD and (term.unfinished or not strengths) and guesses_left > 0
            guesses_left -= is_guessed
            matches.append(self._match(term, strengths, is_guessed=is_guessed))
            if term.kind is Kind.PAIR and strengths:
                paired.update(term.text)
        return matches

    def strengths(self, phrase: str, *, is_exact: bool = False) -> dict[int, float]:
        found = dict(self._index.strengths(phrase, is_exact=is_exact))
        for number in found.keys() & self._hidden:
            del found[number]
        return found

    def visible(self) -> set[int]:
        return self._index.paths.keys() - self._hidden

    def _match(self, term: Term, strengths: dict[int, float], *, is_guessed: bool) -> Match:
        typed, spellings = len(strengths), [term.text]
        if is_guessed:
            key = self._key, term.text, term.parts
            guesses, raised = self._index.memo.get(key, lambda: self._guessed(term, strengths))
            spellings += guesses
            strengths.update(zip(*raised, strict=True))
        holders = typed or len(strengths)
        rarity = math.log(1 + (self._index.size - holders + 0.5) / (holders + 0.5))
        defining = self._index.headed(term.member) & strengths.keys() if term.member else set()
        strongest = max(strengths.values(), default=0.0)
        return Match(term, tuple(spellings), strengths, strongest, term.weight * rarity, defining)

    def _guessed(self, term: Term, typed: dict[int, float]) -> tuple[list[str], Strengths]:
        """The guesses, and the documents for which one of them counts more than what was typed."""
        guesses = self._guesses(term, is_found=bool(typed))
        factor = _GUESS_BESIDE_THE_WORD if typed else _GUESS_ALONE
        raised: dict[int, float] = {}
        for guess in guesses:
            for number, strength in self.strengths(guess).items():
                if strength * factor > (raised.get(number) or typed.get(number, 0.0)):
                    raised[number] = strength * factor
        return guesses, compact(raised)

    def _guesses(self, term: Term, *, is_found: bool) -> list[str]:
        if term.parts and not is_found and self.strengths(term.parts):
            return [term.parts]
        completions = self._speller.completions(term.text)
        if is_found:
            return [word for word in completions if stem(word) != stem(term.text)]
        return completions or self._speller.corrections(term.text)


def best_documents(matches: Sequence[Match], found: set[int], paths: dict[int, str], limit: int) -> list[int]:
    """By MaxScore: it takes the documents of the weightiest term first, and stops when no other can catch up."""
    best: list[_Place] = []
    others = [match for match in matches if match.strengths]
    while found and not (len(best) == limit > 0 and best[-1][:3] < _best_possible(others)):
        weightiest = max(others, key=_weight, default=None)
        holders = found.intersection(weightiest.strengths) if weightiest else found
        best = sorted(best + _places(others, list(holders), paths, limit))[:limit]
        found, others = found - holders, [match for match in others if match is not weightiest]
    return [place[-1] for place in best]


def _weight(match: Match) -> tuple[bool, float]:
    return match.term.kind is Kind.IDENTIFIER, match.importance * match.strongest


def _best_possible(matches: Sequence[Match]) -> tuple[int, int, float]:
    """For a document that has no terms but these."""
    identifiers = sum([match.term.kind is Kind.IDENTIFIER for match in matches])
    score = sum([match.importance * match.strongest for match in matches])
    return -identifiers, -identifiers, -score * math.sqrt(sum([match.importance for match in matches])) * _ROUNDING


def _places(matches: Sequence[Match], numbers: list[int], paths: dict[int, str], limit: int) -> list[_Place]:
    """Of at least the best `limit` of these documents."""
    scores = covered = [0.0] * len(numbers)
    for match in matches:
        importance, strengths = match.importance, list(map(match.strengths.get, numbers, repeat(0.0)))
        scores = [score + importance * strength for score, strength in zip(scores, strengths, strict=True)]
        covered = [part + importance if strength else part for part, strength in zip(covered, strengths, strict=True)]
    # The root favours a document with more of the query, yet lets a title outweigh a stray word.
    scores = list(map(mul, scores, map(math.sqrt, covered)))
    scored = zip(numbers, scores, strict=True)
    if identifiers := [match for match in matches if match.term.kind is Kind.IDENTIFIER]:
        held = Counter(chain.from_iterable(match.strengths for match in identifiers))
        defined = Counter(chain.from_iterable(match.defining for match in identifiers))
        return [(-held.get(n, 0), -defined.get(n, 0), -score, paths[n], n) for n, score in scored]
    least = sorted(scores)[-limit] if len(scores) > limit else 0.0
    return [(0, 0, -score, paths[n], n) for n, score in scored if score >= least]


def found_by(matches: Sequence[Match]) -> set[int]:
    if quoted := [set(match.strengths) for match in matches if match.term.kind is Kind.QUOTED]:
        return set.intersection(*quoted)
    return _eligible(matches).union(*(match.strengths for match in matches if match.term.kind is Kind.IDENTIFIER))


def _eligible(matches: Sequence[Match]) -> set[int]:
    """One chance word of a long query is not enough, nor are some scattered characters of a short one."""
    main = [match for match in matches if match.term.kind in (Kind.WORD, Kind.PAIR)]
    main = [match for match in main if not match.term.incidental] or main
    if any(match.strengths for match in main):
        # Every other pair spans two words, and is not expected to be found.
        words = sum(0.5 if match.term.kind is Kind.PAIR else 1 for match in main)
        required = min(math.ceil(words / _TERMS_PER_REQUIRED), _MOST_REQUIRED)
        if required == 1:
            return set[int]().union(*(match.strengths for match in main))
        held = Counter(chain.from_iterable(match.strengths for match in main))
        return {number for number, count in held.items() if count >= required}
    characters = [set(match.strengths) for match in matches if match.term.kind is Kind.CHARACTER]
    return set.intersection(*characters) if 0 < len(characters) <= _MOST_SCATTERED else set()
