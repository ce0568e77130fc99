"""Finds edits that do not meet, and still break a note's properties or a table between them."""

from collections.abc import Iterator
from itertools import groupby

from reader_service.merging.passages import PROPERTIES
from reader_service.merging.pieces import Piece
from reader_service.merging.tables import cells_of, is_row, is_rule
from site_builder.diagnostics import Refused
from site_builder.source.frontmatter import read_note


def damaged(raw: list[Piece], blocks: list[Piece]) -> Iterator[range]:
    """The runs of blocks that must be taken from one side. `raw` has each side as it was written."""
    start = 0
    for kind, group in groupby(raw, _kind):
        run = range(start, start := start + len(list(group)))
        if kind is None or not (differing := [n for n in run if raw[n].ours.text != raw[n].theirs.text]):
            continue
        sides = ["".join(raw[n].ours.text for n in run), "".join(raw[n].theirs.text for n in run)]
        outcomes = {
            "".join((blocks[n].merged or blocks[n].ours).text for n in run),
            "".join((blocks[n].merged or blocks[n].theirs).text for n in run),
        }.difference(sides)
        if kind == PROPERTIES:
            is_damaged = not all(map(_has_sound_properties, outcomes)) and all(map(_has_sound_properties, sides))
        else:
            is_damaged = any(map(_is_ragged, outcomes)) and _columns_shift(*sides)
        if is_damaged:
            yield range(differing[0], differing[-1] + 1)


def _kind(block: Piece) -> str | None:
    if PROPERTIES in block.ours.roles or PROPERTIES in block.theirs.roles:
        return PROPERTIES
    return "table" if any(is_row(side.text) for side in block[:3]) else None


def _has_sound_properties(text: str) -> bool:
    try:
        read_note(text.encode(errors="replace"))
    except Refused:
        return False
    return True


def _is_ragged(table: str) -> bool:
    return len({len(cells_of(line)) for line in table.split("\n") if is_row(line)}) > 1


def _columns_shift(ours: str, theirs: str) -> bool:
    """Whether a row of one side would have cells under the wrong headings of the other."""
    tables = [table.split("\n") for table in (ours, theirs)]
    if not all(len(lines) > 1 and is_rule(lines[1]) for lines in tables):
        return False
    narrow, wide = sorted((cells_of(lines[0]) for lines in tables), key=len)
    return len(narrow) < len(wide) and narrow != wide[: len(narrow)]
