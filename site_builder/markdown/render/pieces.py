"""Cuts what was written at each top-level heading, be it the text's own or a snippet's."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from site_builder.markdown.model import Fragment, Heading, Part, Piece
from site_builder.markdown.render.blocks import Inserted
from site_builder.markdown.render.output import Output
from site_builder.markdown.render.templates import joined
from site_builder.markdown.render.tree import Node


@dataclass(slots=True)
class Pieces:
    all: list[Piece] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """On which each but the first starts, from 0."""
    snippet_starts: list[int] = field(default_factory=list)
    """For each top-level snippet, the index of the piece that it starts in."""

    def at(self, node: Node) -> int:
        return bisect_right(self.lines, node.lines[0])


def cut(output: Output, headings: Sequence[Node], inserted: Sequence[Inserted]) -> Pieces:
    source, pieces = output.source, Pieces()
    line_count = source.line_at(max(len(source.text) - 1, 0))
    html: list[Part] = []
    markdown: list[Part] = []
    part = line = 0

    def take(up_to_part: int, up_to_line: int) -> None:
        html.extend(output.html[part:up_to_part])
        if up_to_line > line:
            markdown.extend(output.markdown.template(source.line_start(line), source.line_start(up_to_line)))

    def finish(next_line: int) -> None:
        first = pieces.lines[-1] if pieces.lines else 0
        last = max(next_line, first + 1) if pieces.lines else next_line
        pieces.all.append(Piece(Fragment(joined(html), joined(markdown)), first + 1, last))
        html.clear()
        markdown.clear()

    cuts = [*((node, None) for node in headings), *((each.node, each.snippet) for each in inserted if each.is_at_top)]
    for node, snippet in sorted(cuts, key=lambda each: each[0].lines[0]):
        take(node.html[0], node.lines[0])
        part, line = node.html[0], node.lines[1 if snippet else 0]
        if snippet is None:
            finish(line)
            pieces.lines.append(line)
            continue
        pieces.snippet_starts.append(len(pieces.all))
        for index, piece in enumerate(snippet.pieces):
            if index:
                finish(node.lines[0])
                pieces.lines.append(node.lines[0])
            html += piece.content.html
            markdown += piece.content.markdown
    take(len(output.html), line_count)
    finish(line_count)
    return pieces


def inserted_headings(inserted: Sequence[Inserted], pieces: Pieces) -> Iterator[Heading]:
    starts = iter(pieces.snippet_starts)
    for node, snippet, is_at_top in inserted:
        first = next(starts) if is_at_top else pieces.at(node)
        for heading in snippet.headings:
            nested = heading.nested or (None if is_at_top else snippet.pieces[heading.piece].content)
            yield replace(heading, line=node.lines[0] + 1, piece=first + heading.piece * is_at_top, nested=nested)
