"""A found document's best section, and the words around what matched."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from itertools import accumulate, pairwise

from msgspec import Struct

from site_builder.snapshot.search.packed import PackedEntry, Unpacked
from site_builder.snapshot.search.query import Kind
from site_builder.snapshot.search.ranking import Match
from site_builder.snapshot.search.stems import stem
from site_builder.snapshot.search.text import LETTER, camel_names, spaced, tokens

_LENGTH, _LEAD = 160, 30
_LONGEST_WORD = 20
_MOST_SPANS = 12
"""Of one spelling in one passage: more would hardly fit in a snippet."""
_HEADING_WEIGHT, _EMBED_WEIGHT = 1.5, 0.9
_OPEN, _CLOSE = "\n", "\r"
"""They stand for the tags while a snippet is escaped. Tidy text has neither."""
_WORD = re.compile(f"{LETTER}+")
_NEXT_WORD = re.compile(rf"[\x00-/:-`{{-\x7f]*+({LETTER}+)")
_WHOLE_WORD = re.compile(f"(?<!{LETTER}){LETTER}+")
_IN_A_WORD = re.compile(f"(?<={LETTER}){LETTER}")
_MAY_BEGIN_A_PART = re.compile("(?<=[A-Za-z0-9])[A-Z]|(?<![A-Za-z0-9])[A-Za-z0-9][a-z0-9]*+[A-Z]")

_Span = tuple[int, int, int]
"""Its start, its end and its term."""


class _Needle(Struct, frozen=True):
    term: int
    text: str
    stem: str | None
    """If set, `text` only begins a word, which must have this stem."""
    following: tuple[str, ...] = ()
    """The stems of the words that must come next."""


class _Term(Struct, frozen=True):
    importance: float
    needles: list[_Needle]
    beginnings: list[bytes]
    within: list[int]
    """Earlier terms that are part of it, as a phrase's words are. It can only be where they all are."""


_Sightings = list[tuple[_Term, dict[int, float]]]
"""Each term, and by the places of the passages that have its letters, the most that it can add to them."""


class Highlighter:
    def __init__(self, matches: Sequence[Match]) -> None:
        found = [match for match in matches if match.strengths]
        self._importance = [match.importance for match in found]
        self._terms: list[_Term] = []
        for number, match in enumerate(found):
            needles = [_needle(number, spelling, match.term.kind) for spelling in match.spellings]
            own = _beginnings(needles)
            within = [n for n, other in enumerate(self._terms) if any(text in own[0] for text in other.beginnings)]
            self._terms.append(_Term(match.importance, needles, own, within if len(own) == 1 else []))

    def best(self, entry: PackedEntry) -> tuple[Unpacked, str]:
        """The first of the best passages, and its snippet; where only a name matched, the first that has text."""
        best, best_score = None, 0.0
        sightings, ceilings = self._sightings(entry)
        for place in sorted(range(len(ceilings)), key=ceilings.__getitem__, reverse=True):
            if ceilings[place] <= best_score:
                break
            score, spans = _examine(passage := entry.passage(place), place, sightings)
            if score > best_score:
                best, best_score = (place, passage, spans), score
        place, passage, spans = best or (entry.opening, entry.passage(entry.opening), [])
        if not passage.text:  # A heading that is followed at once by another shows the next text.
            for later in range(place + 1, len(entry.shown)):
                if (shown := entry.passage(later)).text:
                    return passage, self._snippet(shown, _examine(shown, later, sightings)[1])
        return passage, self._snippet(passage, spans)

    def _sightings(self, entry: PackedEntry) -> tuple[_Sightings, list[float]]:
        """With the most that each passage can score. A bare substring test tells, so that few need a closer look."""
        sightings: _Sightings = []
        ceilings = [0.0] * len(entry.shown)
        for term in self._terms:
            if term.within:
                places = sightings[term.within[0]][1].keys() & sightings[term.within[-1]][1].keys()
                worths = _worths_among(term, entry, places)
            else:
                worths = _worths(term, entry)
            sightings.append((term, worths))
            for place, worth in worths.items():
                ceilings[place] += worth
        for place in entry.embedded:
            ceilings[place] *= _EMBED_WEIGHT
        return sightings, ceilings

    def _snippet(self, passage: Unpacked, spans: list[_Span]) -> str:
        text = passage.text
        spans.sort()
        if spans and passage.folded_lengths:
            offsets = list(accumulate(passage.folded_lengths, initial=0))
            spans = [(bisect_right(offsets, a) - 1, bisect_left(offsets, b), term) for a, b, term in spans]
        start, end = self._window(text, spans) if len(text) > _LENGTH else (0, _LENGTH)
        html, at = ["…" if start else ""], start
        for first, last, _ in spans:
            if start <= first < end:
                if first > at or len(html) == 1:
                    html += text[at:first], _OPEN, text[first:last], _CLOSE
                    at = last
                elif last > at:  # It joins the mark before it.
                    html[-2] += text[at:last]
                    at = last
        html += text[at:end], "…" if at < len(text) > end else ""
        return escape("".join(html)).replace(_OPEN, "<mark>").replace(_CLOSE, "</mark>")

    def _focus(self, spans: Sequence[_Span]) -> int:
        """The start of the first span from which a snippet shows the most of the query."""
        starts, _, terms = zip(*spans, strict=True)
        focus, best_worth = starts[0], 0.0
        if terms.count(terms[0]) < len(terms):
            for first, start in enumerate(starts):
                shown = set(terms[first : bisect_left(starts, start + _LENGTH - _LEAD)])
                if (worth := sum(map(self._importance.__getitem__, shown))) > best_worth:
                    focus, best_worth = start, worth
        return int(focus)

    def _window(self, text: str, spans: Sequence[_Span]) -> tuple[int, int]:
        focus = self._focus(spans) if spans else 0
        start = max(0, min(focus - _LEAD, len(text) - _LENGTH))
        end = start + _LENGTH
        if start and (space := text.find(" ", start - 1, min(focus, start + _LONGEST_WORD))) >= 0:
            start = space + 1
        if end < len(text) and (space := text.rfind(" ", end - _LONGEST_WORD, end + 1)) >= 0:
            end = space
        return start, end


def _worths(term: _Term, entry: PackedEntry) -> dict[int, float]:
    worths: dict[int, float] = {}
    find, starts = entry.folded.find, entry.starts
    for text in term.beginnings:
        at = find(text)
        while at >= 0:
            place = (bisect_right(starts, at) - 1) // 2
            if at < starts[2 * place + 1]:
                worths[place] = term.importance * _HEADING_WEIGHT
            elif place not in worths:
                worths[place] = term.importance
            at = find(text, starts[2 * place + 2])
    return worths


def _worths_among(term: _Term, entry: PackedEntry, places: set[int]) -> dict[int, float]:
    """For a term with one beginning."""
    worths, starts = {}, entry.starts
    for place in places:
        if (at := entry.folded.find(term.beginnings[0], starts[2 * place], starts[2 * place + 2])) >= 0:
            worths[place] = term.importance * (_HEADING_WEIGHT if at < starts[2 * place + 1] else 1)
    return worths


def _examine(passage: Unpacked, place: int, sightings: _Sightings) -> tuple[float, list[_Span]]:
    """Its score, and what matches in its text."""
    heading, text, score = passage.folded_heading, passage.folded, 0.0
    spans: list[_Span] = []
    for term, worths in sightings:
        if place in worths:
            before, worth = len(spans), 0.0
            for needle in term.needles:
                if needle.text in text:
                    spans += _find(needle, text, passage.text)
                if not worth and needle.text in heading and _find(needle, heading, passage.heading):
                    worth = term.importance * _HEADING_WEIGHT
            score += worth or (term.importance if len(spans) > before else 0.0)
    return score * _EMBED_WEIGHT if passage.embedded else score, spans


def _beginnings(needles: Sequence[_Needle]) -> list[bytes]:
    """A text that begins with another is only found where that one is."""
    kept: list[bytes] = []
    for text in sorted([needle.text.encode() for needle in needles]):
        if not (kept and text.startswith(kept[-1])):
            kept.append(text)
    return kept


@lru_cache(1024)
def _needle(term: int, spelling: str, kind: Kind) -> _Needle:
    words = tokens(spaced(spelling))
    if kind not in (Kind.WORD, Kind.QUOTED) or words != _WORD.findall(spelling):
        return _Needle(term, spelling, None)
    root, *following = map(stem, words)
    # The stemmer may rewrite the last letter that it keeps: "copy" is "copi", and "making" is "make".
    return _Needle(term, root[:-1] if len(root) > 2 and root[-1] in "eil" else root, root, tuple(following))


def _find(needle: _Needle, folded: str, text: str) -> list[_Span]:
    """`text` is what was folded."""
    spans: list[_Span] = []
    start = folded.find(needle.text)
    while start >= 0:
        end = None
        if needle.stem is None:
            end = None if _IN_A_WORD.match(folded, start) else start + len(needle.text)
        else:
            if (word := _WHOLE_WORD.match(folded, start)) and stem(word[0]) == needle.stem:
                end = _end_of_following(needle, folded, word.end()) if needle.following else word.end()
            if end is None and _MAY_BEGIN_A_PART.match(text, start) and len(text) == len(folded):
                end = _end_among_parts(needle, folded, start, _parts(text))
        if end is not None:
            spans.append((start, end, needle.term))
            if len(spans) == _MOST_SPANS:
                break
        start = folded.find(needle.text, start + 1)
    return spans


def _end_of_following(needle: _Needle, folded: str, at: int) -> int | None:
    for wanted in needle.following:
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
