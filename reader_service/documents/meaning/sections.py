"""What is embedded of a document: its names, and each section in windows. A hit is shown from its best window."""

import hashlib
import re
from collections.abc import Iterator
from html import escape
from itertools import islice
from typing import NamedTuple

from site_builder.snapshot.model import Document
from site_builder.snapshot.search.model import Hit
from site_builder.snapshot.search.passages import passages_of

_MOST_SECTIONS, _MOST_CHARACTERS = 500, 100_000
"""Of one document. The rest is found by words."""
_LONGEST_CONTEXT = 200
_SNIPPET_LENGTH, _LONGEST_WORD = 160, 20
_BREAKS = (re.compile(r"[.!?] |[。！？] ?"), re.compile("[ ，、；]"))


class Section(NamedTuple):
    anchor: str
    heading: str
    context: str
    """The title and the heading. They go before each window, which may not name its subject."""
    text: str

    @property
    def key(self) -> bytes:
        return hashlib.sha256(f"{self.context}\n{self.text}".encode()).digest()[:16]


def sections_of(document: Document, html: str) -> Iterator[Section]:
    """The first has the document's other names and its summary. An embedded note's text counts only in that note."""
    names = ". ".join(filter(None, [*document.aliases, document.summary]))
    yield Section("", "", document.title[:_LONGEST_CONTEXT], names[:_MOST_CHARACTERS])
    left = _MOST_CHARACTERS - len(names)
    own = (passage for passage in passages_of(document, html) if passage.text and not passage.embedded)
    for passage in islice(own, _MOST_SECTIONS):
        if left <= 0:
            return
        context = ": ".join(dict.fromkeys(filter(None, [document.title, passage.heading])))
        yield Section(passage.anchor, passage.heading, context[:_LONGEST_CONTEXT], passage.text[:left])
        left -= len(passage.text)


def window_starts(text: str, count: int) -> list[int]:
    """Cuts a text in nearly equal parts: after a sentence if one ends nearby, else between words."""
    size = len(text) // count
    starts = [0]
    for even in (size * number for number in range(1, count)):
        near = ([found.end() for found in each.finditer(text, even - size // 3, even + size // 3)] for each in _BREAKS)
        starts.append(min(next(filter(None, near), [even]), key=lambda place: abs(place - even)))
    return starts


def hit_at(document: Document, html: str, number: int, start: int) -> Hit:
    """A document that is found by its names shows its opening."""
    section = list(islice(sections_of(document, html), max(number, 1) + 1))[-1]
    text, start = section.text, start if number else 0
    end = start + _SNIPPET_LENGTH
    if end < len(text) and (space := text.rfind(" ", end - _LONGEST_WORD, end + 1)) >= 0:
        end = space
    snippet = ("…" if start else "") + escape(text[start:end]) + ("…" if end < len(text) else "")
    return Hit(document.path, document.title, section.anchor, section.heading, snippet)
