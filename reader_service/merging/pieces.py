"""Lines up two edits of a text, and says of each piece what the two together make of it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from reader_service.merging.additions import both_added
from reader_service.merging.alignment import replacements
from reader_service.merging.passages import Passage, joined, plain, untouched
from reader_service.merging.sentences import ends_in_stop, is_closed, lines_of, sentences_of
from reader_service.merging.tables import is_row, unpadded

_OURS, _THEIRS = 0, 1
_CONTEXT = 16
# Chinese has no spaces, so there two characters keep edits apart, unless they belong to a number.
_NUMERALS = "〇零一二两三四五六七八九十百千万亿点"
_SEPARATOR = re.compile(
    rf"[\s|\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f]|\]\(|(?:(?![{_NUMERALS}])[\u3040-\u30ff\u3400-\u9fff]){{2}}"
)


class Piece(NamedTuple):
    base: Passage
    ours: Passage
    theirs: Passage
    merged: Passage | None
    """None for a conflict."""


class _Edit(NamedTuple):
    start: int
    end: int
    side: int
    new: Passage


def pieces(
    base: Passage, ours: Passage, theirs: Passage, *, by_word: bool, ours_first: bool = False
) -> Iterator[Piece]:
    """Each text ends in a line feed. What neither side changed comes by lines, and beside an edit by sentences."""
    sides, shifts, position, ground = (ours, theirs), [0, 0], 0, _Base(base.text)

    def unchanged(end: int) -> Iterator[Piece]:
        lines, start = lines_of(base.text[position:end]), position
        for number, line in enumerate(lines):
            for text in sentences_of(line) if by_word and number in (0, len(lines) - 1) else [line]:
                old = base[start : start + len(text)]
                our, their = (side[start + by : start + by + len(text)] for side, by in zip(sides, shifts, strict=True))
                yield Piece(old, our, their, untouched(old, our, their))
                start += len(text)

    edits = [
        _Edit(start, end, side, text[new_start:new_end])
        for side, text in enumerate(sides)
        for start, end, new_start, new_end in replacements(base.text, text.text, by_word=by_word)
    ]
    for group in ground.groups(sorted(edits, key=lambda edit: (edit.start, edit.end, edit.new.text))):
        start, end = group[0].start, max(edit.end for edit in group)
        yield from unchanged(start)
        starts = [start + shift for shift in shifts]
        for edit in group:
            shifts[edit.side] += len(edit.new.text) - (edit.end - edit.start)
        our, their = (sides[side][starts[side] : end + shifts[side]] for side in (_OURS, _THEIRS))
        merged = ground.merged(start, end, our, their, ours_first=ours_first)
        yield Piece(base[start:end], our, their, merged or ground.around_spaces(group))
        position = end
    yield from unchanged(len(base.text))


def as_one(run: list[Piece]) -> Piece:
    if len(run) == 1:
        return run[0]
    merged = [piece.merged for piece in run if piece.merged]
    base, ours, theirs = (joined(side) for side in zip(*(piece[:3] for piece in run), strict=True))
    return Piece(base, ours, theirs, joined(merged) if len(merged) == len(run) else None)


class _Base:
    """The text that both sides began from, which tells whether their edits meet."""

    def __init__(self, text: str) -> None:
        self._text = text

    def groups(self, edits: list[_Edit]) -> Iterator[list[_Edit]]:
        """Edits that touch the same words belong together."""
        group: list[_Edit] = []
        furthest = None
        for edit in edits:
            if furthest and self._are_apart(furthest, edit):
                yield group
                group, furthest = [], None
            group.append(edit)
            if not furthest or edit.end >= furthest.end:
                furthest = edit
        if group:
            yield group

    def merged(self, start: int, end: int, ours: Passage, theirs: Passage, *, ours_first: bool) -> Passage | None:
        old = self._text[start:end]
        if theirs.text == old:
            return ours
        if ours.text == old:
            return theirs
        if ours.text == theirs.text:
            return untouched(plain(ours.text), ours, theirs)
        if "|" in old or is_row(self._text[self._text.rfind("\n", 0, start) + 1 : self._text.find("\n", start)]):
            # Padding gives way to a real change, and narrow padding to wide.
            narrow, wide = sorted((ours, theirs), key=lambda side: (len(side.text), side.text))
            if unpadded(narrow.text) in (unpadded(old), unpadded(wide.text)):
                return wide
            if unpadded(wide.text) == unpadded(old):
                return narrow
        if start < end:
            return None
        return both_added(self._before(start), self._text[start : start + 1], ours, theirs, ours_first=ours_first)

    def around_spaces(self, group: list[_Edit]) -> Passage | None:
        """Merges edits that share only the space between two sentences or paragraphs, which a deletion takes along."""
        first, *others = group
        reached = accumulate((edit.end for edit in group), max)
        shared = [(edit.start, min(end, edit.end)) for end, edit in zip(reached, others, strict=False)]
        if not any(edit.new.text for edit in group):
            are_apart = all(start <= end and not self._text[start:end].strip() for start, end in shared)
            return plain("") if are_apart else None
        if first.new.text or len(others) != 1 or others[0].start < others[0].end:
            return None
        space, added = self._text[first.start : others[0].start], others[0].new
        if space.isspace() and added.text.endswith(space) and is_closed(added.text):
            return joined([plain(space), added[: -len(space)]])
        return None

    def _are_apart(self, first: _Edit, second: _Edit) -> bool:
        if second.start < first.end or first.start == second.end:
            return False
        if _SEPARATOR.search(self._text, first.end, second.start):
            return True
        if self._starts_line(first.end):
            return first.new.text.endswith("\n") if first.new.text else self._starts_line(first.start)
        if ends_in_stop(self._before(second.start)) and self._text[second.start : second.end][:1].isspace():
            return first.start < second.start
        if first.end in self._sentence_edges:
            if first.start == first.end:
                if is_closed(first.new.text) or (ends_in_stop(first.new.text) and not second.new.text):
                    return True
            elif is_closed(self._before(first.end)) or ends_in_stop(second.new.text):
                return True
        # Words may be added after a word that was changed, but not after one that is gone.
        adds_words = second.start == second.end and second.new.text[0].isspace()
        return adds_words and (first.end < second.start or bool(first.new.text))

    @cached_property
    def _sentence_edges(self) -> set[int]:
        return set(accumulate(map(len, sentences_of(self._text))))

    def _before(self, at: int) -> str:
        return self._text[max(at - _CONTEXT, 0) : at]

    def _starts_line(self, at: int) -> bool:
        return at == 0 or self._text[at - 1] == "\n"
