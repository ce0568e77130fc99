"""Cuts what was written into the pieces, sections and blocks that other notes can embed."""

import dataclasses
from functools import partial

from markdown_it.token import Token
from msgspec.structs import replace

from site_builder.diagnostics import in_order
from site_builder.markdown.anchors import UniqueIds
from site_builder.markdown.budget import CHARACTERS_PER_ELEMENT
from site_builder.markdown.maths.formulas import Formulas
from site_builder.markdown.model import Block, Fragment, Heading, Link, Parsed, Template
from site_builder.markdown.render.blocks import BlockWriter, Written, WrittenHeading
from site_builder.markdown.render.board import as_columns, without_bookkeeping
from site_builder.markdown.render.direction import RIGHT_TO_LEFT
from site_builder.markdown.render.edits import Comments
from site_builder.markdown.render.facts import Fields, place_items
from site_builder.markdown.render.hidden_html import without_hidden
from site_builder.markdown.render.output import Findings, Output
from site_builder.markdown.render.pieces import Pieces, cut, inserted_headings
from site_builder.markdown.render.templates import dedented, joined
from site_builder.markdown.render.title import starts_with_title
from site_builder.markdown.render.tree import Node, build_tree, take_apart
from site_builder.markdown.source import Excerpt, Source
from site_builder.markdown.stored_facts import StoredItem, encoded


def render(source: Source, tokens: list[Token], writer: type[BlockWriter]) -> Parsed:
    tokens = without_hidden(tokens, source)
    if source.is_board:
        tokens = without_bookkeeping(tokens, source)
    comments, ids = Comments(source), UniqueIds()
    findings = Findings(source, comments, Formulas(source, tokens, ids), _has_directions(source, comments), ids)
    writer.prepare(tokens, findings)
    root, footnotes = build_tree(tokens, source)
    try:
        return _parsed(root, footnotes, findings, writer)
    finally:
        take_apart(root)
        findings.footnote_writers.clear()


def write_snippet(
    source: Source, tokens: list[Token], host: Findings, writer: type[BlockWriter], *, is_apart: bool
) -> Written:
    """`is_apart` puts a blank line before its Markdown. A query sees neither its fields nor its tasks."""
    comments, formulas = Comments(source), Formulas(source, tokens, host.ids)
    findings = dataclasses.replace(
        host, source=source, comments=comments, formulas=formulas, has_directions=_has_directions(source, comments)
    )
    written = _written(*build_tree(tokens, source), findings, writer, Fields(source), None)
    host.highlighted = findings.highlighted
    first, content = written.pieces[0], written.pieces[0].content
    if len(written.pieces) == 1 and all(isinstance(part, str) and part.isspace() for part in content.markdown):
        written.pieces[0] = replace(first, content=Fragment(content.html, ()))
    elif is_apart:
        written.pieces[0] = replace(first, content=Fragment(content.html, joined(("\n", *content.markdown))))
    return written


def _has_directions(source: Source, comments: Comments) -> bool:
    """Not what a comment holds, which must change no byte of the page."""
    return bool(RIGHT_TO_LEFT.search(source.text) and RIGHT_TO_LEFT.search(comments.text_without(0, len(source.text))))


def _parsed(root: Node, footnotes: dict[str, Node], findings: Findings, writer: type[BlockWriter]) -> Parsed:
    source, fields = findings.source, Fields(findings.source)
    items: list[StoredItem] = []
    pieces, headings, blocks = _written(root, footnotes, findings, writer, fields, items)
    while findings.unwritten_footnotes:
        name = findings.unwritten_footnotes.popleft()
        # A snippet may have hidden the definition.
        if write := findings.footnote_writers.get(name):
            findings.footnotes[findings.footnote_numbers[name]] = write()
    if source.options.mkdocs:
        has_title = bool(headings) and headings[0].level == 1 and headings[0].nested is None
    else:
        has_title = starts_with_title(root)
    return Parsed(
        pieces=as_columns(tuple(pieces), starts_with_title=has_title) if source.is_board else tuple(pieces),
        headings=tuple(headings),
        blocks=tuple(blocks),
        footnotes=tuple(findings.footnotes),
        ids=findings.ids.names(),
        tags=tuple(findings.tags),
        starts_with_title=has_title,
        diagnostics=in_order(source.diagnostics),
        encoded_facts=encoded(fields.found, items),
        is_mkdocs=source.options.mkdocs is not None,
    )


def _written(
    root: Node,
    footnotes: dict[str, Node],
    findings: Findings,
    writer: type[BlockWriter],
    fields: Fields,
    items: list[StoredItem] | None,
) -> Written:
    for name, node in footnotes.items():
        findings.footnote_writers.setdefault(name, partial(_footnote, node, findings, writer, fields))
    body = writer(Output(findings), fields, items)
    body.write_all(root.children)
    place_items(items or (), body.output.markdown)
    pieces = cut(body.output, [each.node for each in body.headings if each.node.parent is root], body.inserted)
    headings = _headings(body, root, pieces)
    blocks = [_block(body.output, name, node) for name, node in body.marked]
    if body.inserted:
        headings = sorted([*headings, *inserted_headings(body.inserted, pieces)], key=lambda heading: heading.line)
        for inserted in body.inserted:
            line = inserted.node.lines[0] + 1
            blocks += (replace(block, line=line, last_line=line) for block in inserted.snippet.blocks)
    return Written(pieces.all, headings, blocks)


def _headings(body: BlockWriter, root: Node, pieces: Pieces) -> list[Heading]:
    containers = dict.fromkeys(heading.node.parent for heading in body.headings)
    section_ends = {
        heading: last for parent in containers if parent and parent is not root for heading, last in _sections(parent)
    }
    return [
        Heading(
            heading.anchor,
            heading.title,
            _as_typed(heading, body.output),
            _level(node := heading.node),
            node.lines[0] + 1,
            pieces.at(node),
            _fragment(body.output, node, section_ends[node]) if node in section_ends else None,
        )
        for heading in body.headings
    ]


def _level(heading: Node) -> int:
    return int(heading.token.tag[1])


def _sections(container: Node) -> list[tuple[Node, Node]]:
    """Each heading among a container's children, with the last block of its section."""
    sections = []
    unfinished: list[Node] = []
    for index, node in enumerate(container.children):
        if node.token.type == "heading_open":
            while unfinished and _level(unfinished[-1]) >= _level(node):
                sections.append((unfinished.pop(), container.children[index - 1]))
            unfinished.append(node)
    return sections + [(heading, container.children[-1]) for heading in unfinished]


def _as_typed(heading: WrittenHeading, output: Output) -> str:
    node = heading.node
    if node.inline is None:
        return ""
    excerpt: Excerpt = node.inline.meta["excerpt"]
    last = node.inline.meta.get("attribute_list") or node.marker
    end = last.meta["span"][0] if last else excerpt.offset(len(excerpt.text))
    return output.findings.comments.text_without(excerpt.offset(0), end).strip()


def _last_line(source: Source, first: Node, last: Node) -> int:
    """A list item's lines take in the blank ones after it."""
    line = last.lines[1]
    while line - 1 > first.lines[0] and not source.text[source.line_start(line - 1) : source.line_start(line)].strip(
        "> \t\n"
    ):
        line -= 1
    return line


def _markdown(output: Output, first: Node, last: Node) -> Template:
    """Of some siblings, as if they stood at the top level."""
    source, container = output.source, first.parent
    end = source.line_start(_last_line(source, first, last))
    if container is None:
        return output.markdown.template(0, end)
    # A block that shares its line with the markers of its containers starts after them.
    opener: Node | None = container
    while opener and "content_start" not in opener.token.meta:
        opener = opener.parent
    if opener and opener.lines[0] == first.lines[0]:
        return dedented(output.markdown.template(opener.token.meta["content_start"], end), container.indent)
    template = output.markdown.template(source.line_start(first.lines[0]), end)
    head, *rest = dedented(joined(("\n", *template)), container.indent)
    return joined((str(head)[1:], *rest))


def _fragment(output: Output, first: Node, last: Node) -> Fragment:
    """A copy of text that a piece has too, and so may each of the blocks around it."""
    fragment = Fragment(joined(output.html[first.html[0] : last.html[1]]), _markdown(output, first, last))
    output.source.budget.spend(_elements(fragment.html) + _elements(fragment.markdown))
    return fragment


def _elements(template: Template) -> int:
    return sum(
        len(part) // CHARACTERS_PER_ELEMENT
        if isinstance(part, str)
        else 1 + _elements(part.label if isinstance(part, Link) else ())
        for part in template
    )


def _block(output: Output, name: str, node: Node) -> Block:
    content = _fragment(output, node, node)
    if node.token.type == "list_item_open":
        start, end = (f'<ol start="{int(node.token.info)}">\n', "</ol>\n") if node.token.info else ("<ul>\n", "</ul>\n")
        content = Fragment(joined((start, *content.html, end)), content.markdown)
    return Block(name, content, node.lines[0] + 1, _last_line(output.source, node, node))


def _footnote(node: Node, findings: Findings, kind: type[BlockWriter], fields: Fields) -> Fragment:
    writer = kind(Output(findings), fields)
    writer.write_all(node.children)
    if not node.children:
        return Fragment((), ())
    *parts, last = _markdown(writer.output, node.children[0], node.children[-1]) or ("",)
    return Fragment(joined(writer.output.html), joined((*parts, last.rstrip("\n") if isinstance(last, str) else last)))
