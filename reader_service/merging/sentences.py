"""Cuts a text into lines, and a line into its sentences or cells."""

import re
from itertools import pairwise

from reader_service.merging.tables import CELL_EDGE, is_row

_LINE = re.compile(r".*\n|.+")
_CLOSERS = "[\"')\\]*_\u201d\u2019\uff09\u300d\u300f]{0,4}"
_UNSPACED_STOP = "[\u3002\uff01\uff1f\uff1b]"
_STOP = re.compile(rf"(?:[.!?]{_CLOSERS}(?=\s|\Z)|{_UNSPACED_STOP}{_CLOSERS})[ \t]*")
_STOPPED = re.compile(rf"(?:[.!?]{_CLOSERS}|{_UNSPACED_STOP}{_CLOSERS})[ \t]*\Z")
_CLOSED = re.compile(rf"(?:[.!?]{_CLOSERS}[ \t]+|{_UNSPACED_STOP}{_CLOSERS}[ \t]*|\n)\Z")
_TAIL = 16
LEAD = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+(?:\[.\] )?|#{1,6} )?")
"""What makes a line an item, a quote or a heading."""


def lines_of(text: str) -> list[str]:
    return _LINE.findall(text)


def sentences_of(text: str) -> list[str]:
    """Each with the spaces after it. A line's lead and its line feed stand alone, and a cell ends in its bar."""
    found = []
    for line in lines_of(text):
        lead = LEAD.match(line)
        stops = (match.end() for match in (CELL_EDGE if is_row(line) else _STOP).finditer(line))
        ends = sorted({0, lead.end() if lead else 0, *stops, len(line.removesuffix("\n")), len(line)})
        found += [line[start:end] for start, end in pairwise(ends)]
    return found


def ends_in_stop(text: str) -> bool:
    return _STOPPED.search(text[-_TAIL:]) is not None


def is_closed(text: str) -> bool:
    """Whether whatever follows begins a new sentence, which after the stop in `1.` it need not."""
    return _CLOSED.search(text[-_TAIL:]) is not None
