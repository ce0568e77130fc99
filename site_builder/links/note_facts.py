"""What a query may know of one note. Each fact is worked out when it is first asked for."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from site_builder.links.note_links import Lookups, slot_link, spelled
from site_builder.links.outline import Outline, Text, slots
from site_builder.links.properties import PropertyValues, Typing
from site_builder.links.resolver import ToAttachment, base_at
from site_builder.markdown import model
from site_builder.query.dataview.fields import page_fields
from site_builder.query.dataview.items import ListItem, list_items
from site_builder.query.reading import Field, Item
from site_builder.query.text_links import TypedLink, default_label, split_links
from site_builder.query.values import File, Link, Markup, Value
from site_builder.source.names import fold
from site_builder.source.property_text import as_shown


class NoteFacts:
    def __init__(self, file: File, outline: Outline, typing: Typing, lookups: Lookups) -> None:
        self._file, self._outline, self._typing, self.lookups = file, outline, typing, lookups
        self._resolve, self._leads_to = lookups.resolve, lookups.leads_to

    def adopt(self, other: "NoteFacts") -> None:
        """Takes what has been worked out of the same note for the other audience, if it is the same for this one."""
        properties = self._outline.note.properties
        if other._typing.shown(properties) == self._typing.shown(properties) and self.lookups.agree_with(other.lookups):
            self.__dict__ = other.__dict__ | self.__dict__

    @cached_property
    def _frontmatter(self) -> tuple[dict[str, Value], list[Link]]:
        properties = self._outline.note.properties
        values = PropertyValues(self._outline, self._typing, self._resolve, self._leads_to)
        visible = self._typing.visible(properties)
        return {as_shown(name): values.value(name, properties.nodes[name]) for name in visible}, values.links

    @property
    def properties(self) -> dict[str, Value]:
        return self._frontmatter[0]

    @cached_property
    def by_folded_name(self) -> dict[str, Value]:
        return {fold(name): value for name, value in reversed(self.properties.items())}

    @cached_property
    def fields(self) -> dict[str, Value]:
        inline = [
            Field(field.name, self._markup(text, field.value))
            for text, facts in self._bodies
            for field in facts.fields
            if field.item is None or facts.items[field.item].status is None
        ]
        return page_fields(self.properties, inline, self._whole_link, self._typing.zone)

    @property
    def tags(self) -> list[str]:
        return list(self._outline.tags)

    @property
    def aliases(self) -> list[str]:
        return list(self._outline.aliases)

    @cached_property
    def _every_link(self) -> list[Link]:
        in_bodies = (
            link
            for text in self._outline.texts
            for link in self._links(text, [piece.content.markdown for piece in text.parsed.pieces])
        )
        return [*self._frontmatter[1], *in_bodies]

    @cached_property
    def links(self) -> list[Link]:
        return _distinct(Link(link.path, link.name) for link in self._every_link)

    @property
    def embeds(self) -> list[Link]:
        return _distinct(Link(link.path, link.name) for link in self._every_link if link.is_embed)

    @property
    def attachments(self) -> Iterator[str]:
        """Those that it brings into the snapshot, among the paths of some documents."""
        yield from (link.path for link in self._frontmatter[1] if link.path)
        for text in self._outline.texts:
            for slot in slots(text, [piece.content.html for piece in text.parsed.pieces]):
                if isinstance(slot, model.Link | model.Embed | model.Url):
                    to = self._resolve(text, slot.reference)
                    if isinstance(to, ToAttachment) and not (isinstance(slot, model.Embed) and base_at(to)):
                        yield to.path

    @cached_property
    def items(self) -> list[ListItem]:
        return list_items(
            self._file, self._items(), lambda fields: page_fields({}, fields, self._whole_link, self._typing.zone)
        )

    @cached_property
    def tasks(self) -> list[ListItem]:
        return [item for item in self.items if item.is_task]

    def _items(self) -> list[Item]:
        items: list[Item] = []
        for text, facts in self._bodies:
            first, fields = len(items), dict[int | None, list[Field]]()
            for field in facts.fields:
                fields.setdefault(field.item, []).append(Field(field.name, self._markup(text, field.value)))
            items += (
                Item(
                    text=self._markup(text, item.text),
                    status=item.status,
                    symbol=item.symbol,
                    line=item.line,
                    line_count=item.line_count,
                    parent=None if item.parent is None else first + item.parent,
                    block_id=item.block_id,
                    heading=item.heading,
                    tags=list(item.tags),
                    links=_distinct(self._links(text, [item.text])) if _has_slots(item.text) else [],
                    fields=fields.get(index, []),
                )
                for index, item in enumerate(facts.items)
            )
        return items

    @property
    def size(self) -> int:
        """Without results or embedded notes, which would make it depend on itself."""
        pieces = (self._markup(text, content.markdown) for text, content in self._outline.passages)
        return sum(len(piece.encode()) for piece in pieces)

    @cached_property
    def _bodies(self) -> list[tuple[Text, model.BodyFacts]]:
        return [(text, text.parsed.facts()) for text in self._outline.texts]

    def _links(self, text: Text, templates: list[model.Template]) -> Iterator[Link]:
        for slot in slots(text, templates, in_markdown=True):
            if isinstance(slot, model.Link | model.Embed | model.Url):
                yield slot_link(slot, text, self._resolve)

    def _markup(self, text: Text, template: model.Template) -> Markup:
        """Queries and footnote marks are left out."""
        parts = []
        for part in template:
            if isinstance(part, str):
                parts.append(part)
            elif isinstance(part, model.Link | model.Embed):
                parts.append(spelled(slot_link(part, text, self._resolve), part.reference.target, self._leads_to))
        return Markup("".join(parts))

    def _whole_link(self, text: str) -> Link | None:
        """Of a text whose links have been spelled from the root already."""
        match list(split_links(text)):
            case [TypedLink(syntax="wiki") as typed]:
                name = default_label(typed.target, typed.fragment)
                path = self._leads_to(typed.target)
                return Link(path, name, typed.display, typed.fragment, typed.is_embed) if path else Link("", name)
        return None


def _has_slots(template: model.Template) -> bool:
    return not all(isinstance(part, str) for part in template)


def _distinct(links: Iterable[Link]) -> list[Link]:
    first: dict[tuple[str, str], Link] = {}
    for link in links:
        if link.path or link.name:
            first.setdefault((link.path, "" if link.path else fold(link.name)), link)
    return list(first.values())
