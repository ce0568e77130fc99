"""Blocks to HTML, with the edits that they make to the Markdown."""

from collections.abc import Sequence
from typing import NamedTuple

from markdown_it.token import Token
from msgspec import Struct

from site_builder.markdown.anchors import slug
from site_builder.markdown.budget import HEADING, INLINE_TOKEN, PLACED_TOKEN
from site_builder.markdown.mkdocs.unread import warn_of_mkdocs_syntax
from site_builder.markdown.model import Block, Heading, Id, Link, Part, Piece, Quote
from site_builder.markdown.render.addresses import implied_reference
from site_builder.markdown.render.author_html import AuthorHtml
from site_builder.markdown.render.code import code_block
from site_builder.markdown.render.direction import direction
from site_builder.markdown.render.facts import Fields, stored_item
from site_builder.markdown.render.inline import InlineWriter, plain_text
from site_builder.markdown.render.output import Findings, Output
from site_builder.markdown.render.queries import query_slot
from site_builder.markdown.render.templates import attribute_text, escape
from site_builder.markdown.render.text import TextWriter
from site_builder.markdown.render.tree import Node
from site_builder.markdown.rules.callout import Callout
from site_builder.markdown.rules.diagram import linked_labels
from site_builder.markdown.stored_facts import StoredItem


class WrittenHeading(Struct, frozen=True):
    node: Node
    anchor: str
    title: str


class Written(NamedTuple):
    """A note's own text, or a snippet."""

    pieces: list[Piece]
    headings: list[Heading]
    blocks: list[Block]


class Inserted(NamedTuple):
    node: Node
    snippet: Written
    is_at_top: bool
    """Then its headings start pieces of the note, and its HTML is not in the output."""


class BlockWriter:
    inline_writer = InlineWriter
    _task_box = "{} "

    @staticmethod
    def prepare(tokens: Sequence[Token], findings: Findings) -> None:
        """Called once for a note, before any of it is written."""
        warn_of_mkdocs_syntax(tokens, findings.source)

    def __init__(self, output: Output, fields: Fields, items: list[StoredItem] | None = None) -> None:
        """A footnote has no lines in the Markdown, so its `items` are not gathered."""
        self.output = output
        self._text = TextWriter(output, fields, self.inline_writer)
        self._items = items
        self.headings: list[WrittenHeading] = []
        self.heading_count = 0
        """With those of snippets."""
        self.inserted: list[Inserted] = []
        self.marked: list[tuple[str, Node]] = []
        self._html = output.html
        self._has_directions = output.findings.has_directions

    def write_all(self, nodes: list[Node]) -> None:
        author_html, html = AuthorHtml(self.output), self._html
        for node in nodes:
            start = len(html)
            self._write(node, author_html)
            node.html = (start, len(html))
        author_html.close_all()

    def _write(self, node: Node, author_html: AuthorHtml) -> None:
        token = node.token
        match token.type:
            case "paragraph_open":
                self._paragraph(node, author_html)
            case "list_item_open":
                self._list_item(node)
            case "heading_open":
                self._heading(node, author_html)
            case "blockquote_open" if "callout" in token.meta:
                self._callout(node, token.meta["callout"])
            case "admonition_open" if "callout" in token.meta:
                self._admonition(node, token.meta["callout"])
            case "td_open" | "th_open":
                self._cell(node)
            case "plain_cells":
                self._text.plain_cells(token)
            case "definition" | "footnote_open":
                self._remove_definition(node)
            case "html_block":
                self._anchors(self._claim_names(node))
                self._text.html_block(node, author_html)
                self._html.append("\n")
            case "fence" if "query" in token.meta:
                self._query(node)
            case "fence" | "code_block":
                self._wrapped(node, code_block(token.content, token.info, self.output.findings))
                if token.info.lower().split()[:1] == ["mermaid"]:
                    self._diagram_links(node)
            case "maths_block":
                offset = self.output.source.line_start(node.lines[0])
                if formula := self.output.findings.formulas.html(token.content, offset, display=True):
                    self._open(node, "div", ' class="math-block"')
                    self._html += (*formula, "</div>\n")
                else:
                    self._anchors(self._claim_names(node))
            case "hr":
                self._wrapped(node, "<hr>\n")
            case _:
                self._open(node, token.tag, self._attributes(node))
                self._html.append("\n")
                self.write_all(node.children)
                self._html.append(f"</{token.tag}>\n")

    def _attributes(self, node: Node) -> str:
        if "task" in node.token.meta:
            return attribute_text({"class": "task-list-item", "data-task": node.token.meta["task"]})
        attributes = node.token.attrs
        return attribute_text({name: str(value) for name, value in attributes.items()}) if attributes else ""

    def _claim_names(self, node: Node) -> list[Id]:
        """Of a name that is used twice, the first use counts."""
        ids = []
        for name in node.names:
            if f"^{name}" not in self.output.findings.ids:
                ids.append(Id(self.output.findings.ids.claim(f"^{name}")))
                self.marked.append((name, node))
        return ids

    def _anchors(self, ids: list[Id]) -> None:
        for each in ids:
            self._html += ('<span id="', each, '"></span>')

    def _open(self, node: Node, tag: str, attributes: str = "") -> None:
        if self._has_directions and tag not in ("thead", "tbody", "tr"):
            attributes += direction(node)
        if not node.names:
            self._html += self._start_tag(node, tag, attributes)
            return
        ids = self._claim_names(node)
        self._anchors(ids[1:])
        identity: tuple[Part, ...] = (' id="', ids[0], '"') if ids else ()
        self._html += (f"<{tag}{attributes}", *identity, ">")

    def _start_tag(self, node: Node, tag: str, attributes: str) -> tuple[Part, ...]:
        return (f"<{tag}{attributes}>",)

    def _anchor(self, node: Node, title: str) -> str:
        return slug(title)

    def _wrapped(self, node: Node, html: str) -> None:
        """For a block that comes as finished HTML, whose first tag takes the id."""
        start_tag, _, rest = html.partition(">")
        self._open(node, start_tag[1:])
        self._html.append(rest)

    def _list_item(self, node: Node) -> None:
        parent = self._text.item
        if self._items is not None:
            self._text.item = len(self._items)
            self._items.append(stored_item(node, parent, self.heading_count))
        self._open(node, "li", self._attributes(node))
        self.write_all(node.children)
        self._html.append("</li>\n")
        self._text.item = parent

    def _query(self, node: Node) -> None:
        slot = query_slot(node.token, self.output, node.indent)
        if slot.is_block and not node.names:
            self._html += (slot, "\n")
        else:
            tag = "div" if slot.is_block else "p"
            self._open(node, tag)
            self._html += (slot, f"</{tag}>\n")

    def _paragraph(self, node: Node, author_html: AuthorHtml) -> None:
        is_bare = node.token.hidden or (not node.content and node.shows_nothing)
        if not is_bare:
            self._open(node, "p", self._attributes(node))
        elif node.names:
            self._anchors(self._claim_names(node))
        if node.inline and "task" in node.inline.meta:
            checked = "" if node.inline.meta["task"] == " " else ' checked=""'
            self._html.append(self._task_box.format(f'<input type="checkbox" disabled=""{checked}>'))
        self._text.inline(node, author_html, single_line=False)
        if not is_bare:
            self._html.append("</p>\n")
        elif node.content and node.parent and node is not node.parent.children[-1]:
            self._html.append("\n")

    def _heading(self, node: Node, author_html: AuthorHtml) -> None:
        self.output.source.budget.spend(HEADING)
        title = plain_text(node.content).strip()
        anchor = self.output.findings.ids.claim(self._anchor(node, title))
        self.heading_count += 1
        if node.token.tag != "h1":
            title = node.token.meta.get("attributes", {}).get("data-toc-label") or title
        self.headings.append(WrittenHeading(node, anchor, " ".join(title.split())))
        attributes = self._attributes(node) + (direction(node) if self._has_directions else "")
        self._html += (f'<{node.token.tag} id="', Id(anchor), f'"{attributes}>')
        if node.names:
            self._anchors(self._claim_names(node))
        self._text.inline(node, author_html)
        self._html.append(f"</{node.token.tag}>\n")

    def _cell(self, node: Node) -> None:
        is_shown = bool(node.content) or "surplus" not in node.token.meta
        author_html = AuthorHtml(self.output)
        self._html += self._start_tag(node, node.token.tag, self._attributes(node)) if is_shown else ()
        self._text.inline(node, author_html)
        author_html.close_all()
        self._html.append(f"</{node.token.tag}>\n" if is_shown else "")

    def _callout(self, node: Node, callout: Callout) -> None:
        tag, title_tag = ("details", "summary") if callout.fold else ("div", "div")
        opened = ' open=""' if callout.fold == "+" else ""
        title, *content = node.children
        tint = f' style="background-color:rgba({callout.colour},0.1)"' if callout.colour else ""
        ink = f' style="color:rgb({callout.colour})"' if callout.colour else ""
        self._open(node, tag, f' class="callout" data-callout="{callout.kind}"{opened}{tint}')
        self._html.append(
            f'\n<{title_tag} class="callout-title"{ink}>{"" if title.content else escape(callout.default_title)}'
        )
        author_html = AuthorHtml(self.output)
        self._text.inline(title, author_html)
        author_html.close_all()
        if "after_title" in node.token.meta:
            self.output.markdown.replace(node.token.meta["after_title"])
        has_content = not all(child.shows_nothing for child in content)
        self._html.append(f"</{title_tag}>\n" + ('<div class="callout-content">\n' if has_content else ""))
        self.write_all(content)
        self._html.append(("</div>\n" if has_content else "") + f"</{tag}>\n")

    def _admonition(self, node: Node, callout: Callout) -> None:
        """In Markdown it becomes an ordinary callout, since a reader would take a fence's content for code."""
        meta, markdown = node.token.meta, self.output.markdown
        header = f"[!{meta['name']}]{callout.fold}{' ' if node.children[0].content else ''}"
        markdown.replace(meta["before_title"], Quote(True, node.indent), header)
        self._callout(node, callout)
        markdown.replace(meta["closing"], Quote(False, node.indent))

    def _diagram_links(self, node: Node) -> None:
        """The script moves them onto the nodes that have these labels."""
        line = self.output.source.note_line(node.lines[0] + 1)
        labels = linked_labels(node.token.content)
        self.output.source.budget.spend(len(labels) * (INLINE_TOKEN + PLACED_TOKEN))
        links = [Link(implied_reference(label, line), (escape(label),)) for label in labels]
        if links:
            self._html += ('<p class="diagram-links">', *(part for link in links for part in (link, "\n")), "</p>\n")

    def _remove_definition(self, node: Node) -> None:
        source = self.output.source
        first, after = node.lines
        while after - 1 > first and not source.text[source.line_start(after - 1) : source.line_end(after - 1)].strip():
            after -= 1
        self.output.markdown.remove(node.token.meta["start"], source.line_end(after - 1))
