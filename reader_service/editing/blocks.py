"""A note cut into blocks for a client's editor, by the parser that publishes it. The pieces join to the note's text."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from typing import Annotated

from markdown_it.token import Token
from msgspec import Meta, Struct

from reader_service.editing.inline import Span, inline_nodes
from site_builder.diagnostics import Refused
from site_builder.markdown.model import Options
from site_builder.markdown.parser import tokens
from site_builder.markdown.source import Excerpt
from site_builder.source.frontmatter import split_frontmatter

_SOURCE_KINDS = {
    "bullet_list_open": "list",
    "ordered_list_open": "list",
    "blockquote_open": "quote",
    "table_open": "table",
    "fence": "code",
    "code_block": "code",
    "maths_block": "maths",
    "footnote_open": "footnote",
    "definition": "definition",
    "hr": "rule",
    "html_block": "html",
    "note_open": "callout",
    "dl_open": "list",
    "abbreviation": "definition",
}


class NoteBlock(Struct):
    kind: Annotated[str, Meta(description="`paragraph` and `heading` are rich text. Any other has one node of source.")]
    nodes: list[Span | str]
    level: int = 0
    prefix: str = ""
    suffix: str = ""
    gap: Annotated[str, Meta(description="The text between the previous block and this one.")] = ""


class NoteLayout(Struct):
    lead: str
    blocks: list[NoteBlock]
    tail: str


def lay_out(text: str, options: Options) -> NoteLayout:
    blocks: list[NoteBlock] = []
    lead, position = "", 0
    for start, end, block in _blocks(text, options):
        if blocks:
            block.gap = text[position:start]
        else:
            lead = text[:start]
        blocks.append(block)
        position = end
    return NoteLayout(lead, blocks, text[position:])


def _blocks(text: str, options: Options) -> Iterator[tuple[int, int, NoteBlock]]:
    # The parser ends a line there, and a browser does not show that.
    if "\r" in text:
        yield _source("source", text, 0, len(text))
        return
    try:
        body = split_frontmatter(text).body
        stream = tokens(body, options)
    except Refused:
        yield _source("source", text, 0, len(text))
        return
    base = len(text) - len(body)
    if base:
        yield _source("properties", text, 0, base)
    starts = [0, *accumulate(len(line) + 1 for line in body.split("\n"))]
    for index, token in enumerate(stream):
        if token.level == 0 and token.map and token.nesting >= 0:
            start, end, block = _source(_kind(token), body, starts[token.map[0]], starts[token.map[1]])
            if token.type in ("paragraph_open", "heading_open"):
                with suppress(ValueError):
                    block = _rich(token, stream[index + 1], body, start, end) or block
            yield base + start, base + end, block


def _source(kind: str, text: str, start: int, end: int) -> tuple[int, int, NoteBlock]:
    """Line breaks at the end belong to the gap."""
    source = text[start:end].rstrip("\n")
    return start, start + len(source), NoteBlock(kind, [source])


def _kind(token: Token) -> str:
    if "callout" in token.meta:
        return "callout"
    if token.info.split()[:1] == ["mermaid"]:
        return "diagram"
    return _SOURCE_KINDS.get(token.type, "source")


def _rich(opening: Token, inline: Token, body: str, start: int, end: int) -> NoteBlock | None:
    if not inline.content:
        return None
    is_heading = opening.type == "heading_open"
    excerpt: Excerpt = inline.meta["excerpt"]
    first, last = excerpt.span(0, len(inline.content))
    last = last if is_heading else end
    nodes = inline_nodes(inline, body, first, last)
    if all(node.kind == "comment" if isinstance(node, Span) else node.isspace() for node in nodes):
        return NoteBlock("comment", [body[start:end]])
    kind, level = ("heading", int(opening.tag[1])) if is_heading else ("paragraph", 0)
    return NoteBlock(kind, nodes, level, prefix=body[start:first], suffix=body[last:end])
