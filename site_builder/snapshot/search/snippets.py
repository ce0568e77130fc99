"""A found document's best section, and the words around what matched."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import accumulate, pairwise
from typing import NamedTuple

from msgspec import Struct

from site_builder.snapshot.search.passages import Passage
from site_builder.snapshot.search.query import Kind
from site_builder.snapshot.search.ranking import Match
from site_builder.snapshot.search.stems import stem
from site_builder.snapshot.search.text import LETTER, camel_names, fold_offsets, keeps_offsets, spaced, tokens

_LENGTH, _LEAD = 160, 30
_LONGEST_WORD = 20
_MOST_SPANS = 12
"""Of one spelling in one passage: more would hardly fit in a snippet."""
_HEADING_WEIGHT, _EMBED_WEIGHT = 1.5, 0.9
_WORD = re.compile(f"{LETTER}+")
_NEXT_WORD = re.compile(rf"[\x00-/:-`{{-\x7f]*+({LETTER}+)")
_IN_A_WORD = re.compile(f"(?<={LETTER}){LETTER}")


class _Span(NamedTuple):
    start: int
    end: int
    term: int


class _Needle(Struct, frozen=True):
    term: int
    text: str
    stem: str | None
    """If set, `text` only begins a word, which must have this stem."""
    following: tuple[str, ...] = ()
    """The stems of the words that must come next."""


class Highlighter:
    def __init__(self, matches: Sequence[Match]) -> None:
        found = [match for match in matches if match.strengths]
        self._importance = [match.importance for match in found]
        self._needles = [
            _needle(term, spelling, match.term.kind) for term, match in enumerate(found) for spelling in match.spellings
        ]
        texts = sorted({(needle.term, needle.text) for needle in self._needles})
        # A text that begins with another of its term is only found where that one is.
        self._beginnings = [
            (term, text)
            for place, (term, text) in enumerate(texts)
            if not any(term == other and text.startswith(start) for other, start in texts[:place])
        ]

    def best(self, passages: Sequence[Passage]) -> Passage:
        """The first of the best; where only a name matched, the first that has text."""
        best, best_score = next((passage for passage in passages if passage.text), passages[0]), 0.0
        for ceiling, passage in sorted(self._ceilings(passages), key=lambda pair: -pair[0]):
            if ceiling <= best_score:
                break
            if (score := self._score(passage)) > best_score:
                best, best_score = passage, score
        return best

    def snippet(self, passage: Passage) -> str:
        text, spans = passage.text, self._spans(passage.folded, passage.text)
        if spans and not keeps_offsets(text, passage.folded):
            offsets = fold_offsets(text)
            spans = [_Span(bisect_right(offsets, a) - 1, bisect_left(offsets, b), term) for a, b, term in spans]
        start, end = self._window(text, spans)
        html, at = ["…" if start else ""], start
        for first, last in _joined(span for span in spans if start <= span.start < end):
            html += escape(text[at:first]), f"<mark>{escape(text[first:last])}</mark>"
            at = last
        return "".join([*html, escape(text[at:end]), "…" if max(at, end) < len(text) else ""])

    def _ceilings(self, passages: Sequence[Passage]) -> Iterator[tuple[float, Passage]]:
        """The most that each can score, by a bare substring test, so that few need a closer look."""
        worths: defaultdict[int, dict[int, float]] = defaultdict(dict)
        for term, text in self._beginnings:
            for place, passage in enumerate(passages):
                if text in passage.folded_heading:
                    worths[place][term] = _HEADING_WEIGHT
                elif text in passage.folded:
                    worths[place].setdefault(term, 1.0)
        return ((self._total(passages[place], worths[place]), passages[place]) for place in sorted(worths))

    def _score(self, passage: Passage) -> float:
        heading, text = passage.folded_heading, passage.folded
        worths: dict[int, float] = {}
        for needle in self._needles:
            if needle.text in heading and any(_find(needle, heading, passage.heading)):
                worths[needle.term] = _HEADING_WEIGHT
            elif needle.term not in worths and needle.text in text and any(_find(needle, text, passage.text)):
                worths[needle.term] = 1.0
        return self._total(passage, worths)

    def _total(self, passage: Passage, worths: dict[int, float]) -> float:
        score = sum([self._importance[term] * worth for term, worth in worths.items()])
        return score * (_EMBED_WEIGHT if passage.embedded else 1)

    def _worth(self, spans: Sequence[_Span]) -> float:
        return sum([self._importance[term] for term in {span.term for span in spans}])

    def _spans(self, folded: str, text: str) -> list[_Span]:
        needles = (needle for needle in self._needles if needle.text in folded)
        return sorted([span for needle in needles for span in _find(needle, folded, text)])

    def _window(self, text: str, spans: Sequence[_Span]) -> tuple[int, int]:
        def worth_from(first: int) -> float:
            return self._worth(spans[first : bisect_left(spans, (spans[first].start + _LENGTH - _LEAD,))])

        candidates = len(spans) if len({span.term for span in spans}) > 1 else 1
        focus = spans[max(range(candidates), key=worth_from)].start if spans else 0
        start = max(0, min(focus - _LEAD, len(text) - _LENGTH))
        end = start + _LENGTH
        if start and (space := text.find(" ", start - 1, min(focus, start + _LONGEST_WORD))) >= 0:
            start = space + 1
        if end < len(text) and (space := text.rfind(" ", end - _LONGEST_WORD, end + 1)) >= 0:
            end = space
        return start, end


def _needle(term: int, spelling: str, kind: Kind) -> _Needle:
    words = tokens(spaced(spelling))
    if kind not in (Kind.WORD, Kind.QUOTED) or words != _WORD.findall(spelling):
        return _Needle(term, spelling, None)
    root, *following = map(stem, words)
    # The stemmer may rewrite the last letter that it keeps: "copy" is "copi", and "making" is "make".
    return _Needle(term, root[:-1] if len(root) > 2 and root[-1] in "eil" else root, root, tuple(following))


def _find(needle: _Needle, folded: str, text: str) -> Iterator[_Span]:
    """`text` is what was folded."""
    count, start = 0, -1
    while count < _MOST_SPANS and (start := folded.find(needle.text, start + 1)) >= 0:
        end = None if _IN_A_WORD.match(folded, start) else _end(needle, folded, start)
        if end is None and needle.stem is not None and len(text) == len(folded):
            end = _end_among_parts(needle, folded, start, _parts(text))
        if end is not None:
            count += 1
            yield _Span(start, end, needle.term)


def _end(needle: _Needle, folded: str, at: int) -> int | None:
    if needle.stem is None:
        return at + len(needle.text)
    for wanted in (needle.stem, *needle.following):
        word = _NEXT_WORD.match(folded, at)
        if not word or stem(word[1]) != wanted:
            return None
        at = word.end()
    return at


def _end_among_parts(needle: _Needle, folded: str, at: int, parts: dict[int, int]) -> int | None:
    for wanted in (needle.stem, *needle.following):
        if at not in parts or stem(folded[at : parts[at]]) != wanted:
            return None
        at = parts[at]
    return at


@lru_cache(16)  # Each needle asks, first to choose the passage and then to mark it.
def _parts(text: str) -> dict[int, int]:
    """From where each part of a camelCase name starts to where it ends."""
    ends: dict[int, int] = {}
    for start, parts in camel_names(text):
        ends.update(pairwise(accumulate(map(len, parts), initial=start)))
    return ends


def _joined(spans: Iterator[_Span]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for start, end, _ in spans:
        if joined and start <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined
