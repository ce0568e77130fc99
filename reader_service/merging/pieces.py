"""Lines up two edits of a text, and says of each piece what the two together make of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reader_service.documents.differences import replacements
from reader_service.merging.passages import PROPERTIES, Passage, joined, plain, untouched

_OURS, _THEIRS = 0, 1
_LINE = re.compile(r".*\n|.+")
# Chinese has no spaces, so there a clause counts as a word.
_SEPARATOR = re.compile(r"[\s|\u3001\u3002\uff01\uff0c\uff1a\uff1b\uff1f]")
_ITEM_OR_ROW = re.compile(r"[ \t]*(?:[-*+] |\d+[.)] |[|>])")
_PROPERTY_NAME = re.compile(r"^[^\s#-][^:\n]*(?=:)", re.MULTILINE)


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


def pieces(base: Passage, ours: Passage, theirs: Passage, *, by_word: bool) -> Iterator[Piece]:
    """Each text ends in a line feed. What neither side changed comes line by line."""
    sides, shifts, position = (ours, theirs), [0, 0], 0

    def unchanged(end: int) -> Iterator[Piece]:
        for line in _LINE.finditer(base.text, position, end):
            old = base[line.start() : line.end()]
            our, their = (side[line.start() + by : line.end() + by] for side, by in zip(sides, shifts, strict=True))
            yield Piece(old, our, their, untouched(old, our, their))

    edits = [
        _Edit(start, end, side, text[new_start:new_end])
        for side, text in enumerate(sides)
        for start, end, new_start, new_end in replacements(base.text, text.text, by_word=by_word)
    ]
    for group in _groups(base.text, sorted(edits, key=lambda edit: edit[:3])):
        start, end = group[0].start, max(edit.end for edit in group)
        yield from unchanged(start)
        starts = [start + shift for shift in shifts]
        for edit in group:
            shifts[edit.side] += len(edit.new.text) - (edit.end - edit.start)
        our, their = (sides[side][starts[side] : end + shifts[side]] for side in (_OURS, _THEIRS))
        yield Piece(base[start:end], our, their, _merged(base, start, end, our, their))
        position = end
    yield from unchanged(len(base.text))


def one_after_the_other(before: str, ours: Passage, theirs: Passage) -> Passage:
    """Whole lines that follow `before`. Two paragraphs stay two, and two items stay in one list."""
    are_paragraphs = not before[-2:].strip("\n") and not _ITEM_OR_ROW.match(theirs.text)
    are_apart = ours.text == "\n" or ours.text.endswith("\n\n") or theirs.text.startswith("\n")
    return joined([ours, plain("\n" * (are_paragraphs and not are_apart)), theirs])


def _groups(base: str, edits: list[_Edit]) -> Iterator[list[_Edit]]:
    """Edits that touch the same words belong together."""
    group: list[_Edit] = []
    furthest = None
    for edit in edits:
        if furthest and _are_apart(base, furthest, edit):
            yield group
            group, furthest = [], None
        group.append(edit)
        if not furthest or edit.end >= furthest.end:
            furthest = edit
    if group:
        yield group


def _are_apart(base: str, first: _Edit, second: _Edit) -> bool:
    if second.start < first.end or first.start == second.end:
        return False
    if _SEPARATOR.search(base, first.end, second.start):
        return True
    if _starts_line(base, first.end):
        return first.new.text.endswith("\n") if first.new.text else _starts_line(base, first.start)
    # Words may be added after a word that was changed, but not after one that is gone.
    adds_words = second.start == second.end and second.new.text[0].isspace()
    return adds_words and (first.end < second.start or bool(first.new.text))


def _merged(base: Passage, start: int, end: int, ours: Passage, theirs: Passage) -> Passage | None:
    if theirs.text == base.text[start:end]:
        return ours
    if ours.text == base.text[start:end]:
        return theirs
    if ours.text == theirs.text:
        return untouched(plain(ours.text), ours, theirs)
    return _both_added(base.text, start, ours, theirs) if start == end else None


def _both_added(base: str, at: int, ours: Passage, theirs: Passage) -> Passage | None:
    """Ours goes first, so that nothing before its author's caret moves."""
    shorter, longer = sorted((ours, theirs), key=lambda added: len(added.text))
    if shorter.text.strip() and longer.text.startswith(shorter.text):
        edge = longer.text[len(shorter.text) - 1 : len(shorter.text) + 1]
        if _SEPARATOR.search(edge):
            return longer
    before, is_property = base[max(at - 2, 0) : at], PROPERTIES in ours.roles + theirs.roles
    if _starts_line(base, at) and ours.text.endswith("\n") and theirs.text.endswith("\n"):
        if is_property and set(_PROPERTY_NAME.findall(ours.text)) & set(_PROPERTY_NAME.findall(theirs.text)):
            return None
        return one_after_the_other(before, ours, theirs)
    # In mid-line, in a property's value or at the end of a table's row, they are two answers to one question.
    if base[at : at + 1] != "\n" or is_property or before.rstrip().endswith("|"):
        return None
    if _starts_line(base, at):
        return one_after_the_other("", joined([ours, plain("\n")]), theirs)
    if theirs.text.startswith("\n") or "\n" not in ours.text:
        needs_space = (ours.text[-1] + theirs.text[0]).isascii() and (ours.text[-1] + theirs.text[0]).isalnum()
        return joined([ours, plain(" " * needs_space), theirs])
    # What goes on with this line must not end up on a new one.
    their_line = theirs.text.partition("\n")[0]
    our_line = ours.text.partition("\n")[0]
    return joined([ours[: len(our_line)], theirs[: len(their_line)], ours[len(our_line) :], theirs[len(their_line) :]])


def _starts_line(text: str, at: int) -> bool:
    return at == 0 or text[at - 1] == "\n"
