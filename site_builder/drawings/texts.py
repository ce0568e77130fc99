"""Parses the many small texts of a canvas or a drawing as parts of one page."""

import re
from collections.abc import Callable
from html import unescape

from msgspec.structs import replace

from site_builder.diagnostics import in_order, warning
from site_builder.markdown.anchors import UniqueIds
from site_builder.markdown.model import (
    NOT_TYPED,
    Block,
    Embed,
    FootnoteMark,
    Fragment,
    Heading,
    Id,
    Link,
    Options,
    Parsed,
    Part,
    Piece,
    Query,
    Template,
    Url,
)
from site_builder.markdown.parser import parse
from site_builder.markdown.render.templates import joined

Locate = Callable[[int], int]
"""From an offset in a small text to that in the file."""

_LEAST_ELEMENTS = 100
_TAG = re.compile(r"<[^>]*>")


class Texts:
    def __init__(self, options: Options, characters: int, base: Parsed | None = None) -> None:
        """The texts have `characters` in all, and share one note's limits. `base` is what the page has besides."""
        self._options, self._characters = options, max(characters, 1)
        self._base = base = base or Parsed(())
        self.ids = UniqueIds()
        for name in base.ids:
            self.ids.claim(name)
        self._footnotes, self._tags = list(base.footnotes), dict.fromkeys(base.tags)
        self._headings: list[Heading] = []
        self._blocks: list[Block] = []
        self._diagnostics = list(base.diagnostics)

    def warn(self, code: str, message: str, line: int) -> None:
        self._diagnostics.append(warning(code, message, line=line))

    def parse(self, text: str, line: int, locate: Locate | None = None) -> Fragment:
        """All of it is reported on `line`."""
        share = max(self._options.elements * len(text) // self._characters, _LEAST_ELEMENTS)
        parsed = parse(text, replace(self._options, elements=share))
        first_footnote, ids = len(self._footnotes), {name: self.ids.claim(name) for name in parsed.ids}

        def moved_part(part: Part) -> Part:
            match part:
                case Link() | Embed() | Url():
                    start, end = part.reference.span
                    span = (locate(start), locate(end)) if locate and (start, end) != NOT_TYPED else NOT_TYPED
                    part = replace(part, reference=replace(part.reference, line=line, span=span))
                    return replace(part, label=tuple(map(moved_part, part.label))) if isinstance(part, Link) else part
                case Id(name):
                    return replace(part, name=ids[name])
                case FootnoteMark(index):
                    return FootnoteMark(first_footnote + index)
                case Query():
                    return replace(part, line=line)
            return part

        def moved(content: Fragment) -> Fragment:
            return Fragment(tuple(map(moved_part, content.html)), tuple(map(moved_part, content.markdown)))

        pieces = [moved(piece.content) for piece in parsed.pieces]
        self._footnotes += map(moved, parsed.footnotes)
        self._tags |= dict.fromkeys(parsed.tags)
        self._diagnostics += (replace(found, line=line) for found in parsed.diagnostics)
        for heading in parsed.headings:
            section = moved(heading.nested) if heading.nested else pieces[heading.piece]
            self._headings.append(replace(heading, anchor=ids[heading.anchor], line=line, piece=0, nested=section))
        self._blocks += (Block(block.name, moved(block.content), line, line) for block in parsed.blocks)
        html = joined(part for piece in pieces for part in piece.html)
        return Fragment(html, joined(part for piece in pieces for part in piece.markdown))

    def page(self, contents: list[Fragment], last_line: int) -> Parsed:
        """The contents come first, and then the base."""
        base, shift = self._base, len(contents)
        return Parsed(
            pieces=(*(Piece(content, 1, last_line) for content in contents), *base.pieces),
            headings=(*(replace(heading, piece=heading.piece + shift) for heading in base.headings), *self._headings),
            blocks=(*base.blocks, *self._blocks),
            footnotes=tuple(self._footnotes),
            ids=self.ids.names(),
            tags=tuple(self._tags),
            diagnostics=in_order(self._diagnostics),
        )


def plain_text(html: Template) -> str:
    """Without what only an audience can fill in."""
    return unescape(_TAG.sub("", "".join(map(_own_html, html))))


def _own_html(part: Part) -> str:
    return "".join(map(_own_html, part.label)) if isinstance(part, Link) else part if isinstance(part, str) else ""
