"""What changed between two texts: by line, and within changed lines by word."""

import re
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher
from itertools import accumulate, groupby
from typing import Literal

from msgspec import Struct

_CONTEXT_LINES = 3
_STEPS = 2_000_000
"""For the lines, and again for the words. What is not compared by then is shown as replaced whole."""
_LONGEST_MARKED = 100_000
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_WORD = re.compile(rf"[^\W{_UNSPACED}]+|.", re.DOTALL)
"""In a script without spaces, each character is a word."""


class Span(Struct, frozen=True):
    text: str
    changed: bool
    """Marks the words that differ, where a line replaces a similar one."""


class Line(Struct, frozen=True):
    kind: Literal["same", "removed", "added"]
    old: int | None
    new: int | None
    """Its number in each text, from 1."""
    spans: list[Span]


class Hunk(Struct, frozen=True):
    lines: list[Line]


class Budget:
    def __init__(self) -> None:
        self.steps = _STEPS

    def spend(self, steps: int) -> bool:
        if affordable := steps <= self.steps:
            self.steps -= steps
        return affordable


class Matcher(SequenceMatcher[str]):
    """difflib's own can take cubic time. This one finds no more matches once its budget is spent."""

    b2j: dict[str, list[int]]

    def __init__(self, old: Sequence[str], new: Sequence[str], budget: Budget) -> None:
        super().__init__(None, old, new)
        self._old, self._new, self._budget = old, new, budget
        self._costs = [0, *accumulate(1 + len(self.b2j.get(item, ())) for item in old)]

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Match:
        ahi, bhi = len(self._old) if ahi is None else ahi, len(self._new) if bhi is None else bhi
        # Equal ends are cheap to find, and are most of a long note with a small change.
        sizes = range(min(ahi - alo, bhi - blo))
        if head := next((n for n in sizes if self._old[alo + n] != self._new[blo + n]), len(sizes)):
            return Match(alo, blo, head)
        if tail := next((n for n in sizes if self._old[ahi - 1 - n] != self._new[bhi - 1 - n]), len(sizes)):
            return Match(ahi - tail, bhi - tail, tail)
        if self._budget.spend(self._costs[ahi] - self._costs[alo]):
            return super().find_longest_match(alo, ahi, blo, bhi)
        return Match(alo, blo, 0)


def differences(old: str, new: str) -> list[Hunk]:
    """Both texts have LF line ends."""
    before, after, budget = _lines(old), _lines(new), Budget()
    hunks = []
    for group in Matcher(before, after, Budget()).get_grouped_opcodes(_CONTEXT_LINES):
        lines: list[Line] = []
        for tag, old_start, old_end, new_start, new_end in group:
            if tag == "equal":
                same = enumerate(before[old_start:old_end], 1)
                lines += (Line("same", old_start + n, new_start + n, _plain(text)) for n, text in same)
                continue
            removed, added = _marked(before[old_start:old_end], after[new_start:new_end], budget)
            lines += (Line("removed", n, None, spans) for n, spans in enumerate(removed, old_start + 1))
            lines += (Line("added", None, n, spans) for n, spans in enumerate(added, new_start + 1))
        hunks.append(Hunk(lines))
    return hunks


def words_of(text: str) -> list[str]:
    """With each space and sign between them."""
    return _WORD.findall(text)


def marked_words(old: str, new: str, budget: Budget) -> tuple[list[Span], list[Span]]:
    """Each text, with the words marked that the other lacks. Nothing is marked in texts that are too long."""
    if (size := len(old) + len(new)) > _LONGEST_MARKED or not budget.spend(size):
        return _plain(old), _plain(new)
    removed, added = _spans(old, new, budget)
    return list(_joined(removed)), list(_joined(added))


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _plain(text: str) -> list[Span]:
    return [Span(text, changed=False)] if text else []


def _marked(before: list[str], after: list[str], budget: Budget) -> tuple[list[list[Span]], list[list[Span]]]:
    old, new = "\n".join(before), "\n".join(after)
    size = len(old) + len(new)
    if not (old and new and size <= _LONGEST_MARKED and budget.spend(size)):
        return list(map(_plain, before)), list(map(_plain, after))
    removed, added = _spans(old, new, budget)
    return _by_line(removed), _by_line(added)


def _spans(old: str, new: str, budget: Budget) -> tuple[list[Span], list[Span]]:
    old_words, new_words = words_of(old), words_of(new)
    removed, added = [], []
    for tag, old_start, old_end, new_start, new_end in Matcher(old_words, new_words, budget).get_opcodes():
        removed.append(Span("".join(old_words[old_start:old_end]), tag != "equal"))
        added.append(Span("".join(new_words[new_start:new_end]), tag != "equal"))
    return removed, added


def _by_line(spans: list[Span]) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]
    for span in _joined(spans):
        for number, text in enumerate(span.text.split("\n")):
            if number:
                lines.append([])
            if text:
                lines[-1].append(Span(text, span.changed))
    return lines


def _joined(spans: list[Span]) -> Iterator[Span]:
    for changed, run in groupby((span for span in spans if span.text), lambda span: span.changed):
        yield Span("".join(span.text for span in run), changed)
