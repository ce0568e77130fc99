"""Gathers a text's inline fields and list items."""

from collections.abc import Sequence
from itertools import islice

from markdown_it.token import Token

from site_builder.markdown.model import Field, Part, Template
from site_builder.markdown.render.edits import Edits
from site_builder.markdown.render.fields import paired
from site_builder.markdown.render.tree import Node
from site_builder.markdown.rules.inline_field import FoundField, Prose
from site_builder.markdown.source import Source
from site_builder.markdown.stored_facts import StoredItem, portable

MOST_FIELDS = 20_000
"""They have a limit of their own, and spend none of the note's budget: a note is never refused for its fields."""


class Fields:
    """Of the whole text."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._is_full = False
        self.found: list[Field] = []

    def find(self, prose: Prose, offset: int, *, in_task: bool) -> list[FoundField]:
        if self._is_full:
            return []
        room = MOST_FIELDS - len(self.found)
        fields = list(islice(prose.fields(whole_lines=not in_task), room + 1))
        if len(fields) > room:
            self._is_full = True
            message = f"only the first {MOST_FIELDS:,} inline fields of a note are read; the rest stay text. Split it"
            self._source.warn("field_limit", message, offset)
        return fields[:room]

    def add(self, prose: Prose, field: FoundField, markdown: Edits, item: int | None) -> None:
        """Once the tokens are written, since that makes their slots."""
        self.found.append(Field(field.name, _markdown(paired(prose.sides(field)[1]), markdown), item))


def _markdown(tokens: Sequence[Token], markdown: Edits) -> Template:
    """Text and emphasis do not know where they were typed, so they are spelled anew."""
    parts: list[Part] = []
    for token in tokens:
        if token.type == "text":
            parts.append(token.content)
        elif token.type == "code_inline":
            padding = " " if "`" in token.content else ""
            parts.append(f"{token.markup}{padding}{token.content}{padding}{token.markup}")
        elif "span" in token.meta:
            parts += markdown.template(*token.meta["span"])
        else:
            parts.append(token.markup)
    return portable(tuple(parts))


def stored_item(node: Node, parent: int | None, heading_count: int) -> StoredItem:
    """Its lines are the source's, until `place_items`."""
    token, line = node.token, node.lines[0]
    item = StoredItem(line, heading_count, token.info + token.markup, parent, 0, token.meta.get("task"))
    if node.names:
        item.block_id = node.names[0]
    for child in node.children:
        if child.content and (inline := child.inline) and inline.map:
            item.line_count = inline.map[1] - line
            if "#" in inline.content:
                item.tags = tuple(dict.fromkeys(each.content for each in child.content if each.type == "tag"))
            break
        if not child.shows_nothing:
            break
    return item


def place_items(items: Sequence[StoredItem], markdown: Edits) -> None:
    """Counts their lines in the Markdown, where no comment has any."""
    breaks = markdown.line_breaks() if items else None
    if breaks is None:
        return
    counted_to = lines_above = 0
    for item in items:
        lines_above += sum(breaks[counted_to : item.line])
        counted_to, item.line = item.line, lines_above
        if item.line_count:
            item.line_count = sum(breaks[counted_to : counted_to + item.line_count]) or 1
