"""The links of one state of the vault, and where they lead."""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from site_builder.areas import Area
from site_builder.links.locator import Locator
from site_builder.links.names import Names
from site_builder.links.note_links import reference_of
from site_builder.links.outline import Outline, Text, slots
from site_builder.links.resolver import Resolver
from site_builder.links.validation import mention_reference
from site_builder.markdown.model import Embed, Link, Reference, Url
from site_builder.pipeline.last_build import LastBuild
from site_builder.pipeline.outlines import outlines_of
from site_builder.progress import silent
from site_builder.query.text_links import TypedLink, split_links
from site_builder.source.circles import Circle
from site_builder.source.model import Audience, Vault
from site_builder.source.property_text import without_comments

_NAMING_NOTES = ("related", "supersedes", "superseded_by")


class NoteLink(NamedTuple):
    text: Text
    reference: Reference
    is_embed: bool
    in_property: str = ""


class Linked:
    def __init__(self, vault: Vault, cache_folder: Path | None) -> None:
        self.vault = vault
        self._last = vault.files.tree.memory.latest(LastBuild).recall(vault)
        with outlines_of(vault, self._last.outlines, cache_folder, silent) as outlines:
            self.outlines = outlines.all
        self._resolver = cache(self._new_resolver)

    def resolver(self, path: str, audience: Audience = "internal") -> Resolver:
        """For the links of the note at this vault path."""
        return self._resolver(audience, self.vault.areas_at(path) if audience == "internal" else ())

    @cached_property
    def _names(self) -> Names:
        return self._last.names_for(self.vault)

    def _new_resolver(self, audience: Audience, areas: tuple[Area, ...]) -> Resolver:
        vault, circle = self.vault, Circle(self.vault, areas)
        selection = vault.public if audience == "public" else vault.internal
        return Resolver(vault, selection, Locator(vault, selection, self._names, circle), self.outlines, circle)


def links_of(outline: Outline) -> Iterator[NoteLink]:
    """In its text and in its properties."""
    for text in outline.texts:
        for slot in slots(text, [piece.content.html for piece in text.parsed.pieces]):
            if isinstance(slot, Link | Embed | Url) and not slot.reference.is_implied:
                yield NoteLink(text, slot.reference, isinstance(slot, Embed))
    own, properties = outline.texts[0], outline.note.properties
    for name, node in properties.nodes.items():
        if name.lower() in _NAMING_NOTES:
            for mention in getattr(properties, name.lower()):
                yield NoteLink(own, mention_reference(mention, own.file.body_line), False, name)
            continue
        for value, line in node.scalars():
            for part in split_links(without_comments(value)) if "[" in value else ():
                if isinstance(part, TypedLink):
                    yield NoteLink(own, replace(reference_of(part), line=line - own.file.body_line + 1), False, name)
