"""The notes whose queries may show less after a change. No query is run, so this errs on the side of a warning."""

import re
from collections.abc import Mapping
from functools import cache

from msgspec import UNSET

from reader_service.documents.view import View
from site_builder.areas import Area, has_guests, may_flow
from site_builder.links.properties import is_public_property
from site_builder.snapshot.model import ANY_DOCUMENT, Document
from site_builder.snapshot.panel import panel_of
from site_builder.source.config import Site
from site_builder.source.encoding import decode
from site_builder.source.frontmatter import split_frontmatter
from site_builder.source.names import fold

Sides = tuple[tuple[Area, ...], tuple[Area, ...]]
"""A note's areas before and after."""

_ANY_PROPERTY = re.compile(r"\.base\b|\bfile\.(?:frontmatter|properties)\b")
"""A Base's text may be in no snapshot, and the other two read every property."""


def losing_results(view: View, sides: Mapping[str, Sides]) -> list[str]:
    """Those whose queries read a note that will no longer flow into them."""

    @cache
    def loses(host: Sides, queried: tuple[str, ...]) -> bool:
        sources = {sides[note.path] for note in _read(view, queried) if not note.public}
        return any(may_flow(before, host[0]) and not may_flow(after, host[1]) for before, after in sources)

    return [path for path, note in view.documents.items() if note.queried and loses(sides[path], note.queried)]


def losing_properties(view: View, sides: Mapping[str, Sides], site: Site) -> dict[str, list[str]]:
    """For each note that is opened to guests, the unlisted properties that it both queries and mentions."""

    @cache
    def unlisted(queried: tuple[str, ...]) -> set[str]:
        names = {row.name for note in _read(view, queried) for row in panel_of(note)}
        return {name for name in names if not is_public_property(name, site)}

    found = {}
    for path, note in view.documents.items():
        before, after = sides[path]
        if note.queried is UNSET or has_guests(before) or not has_guests(after):
            continue
        if names := _mentioned(view, note, unlisted(note.queried) | unlisted((path,))):
            found[path] = names
    return found


def _read(view: View, queried: tuple[str, ...]) -> list[Document]:
    return view.among(view.documents if ANY_DOCUMENT in queried else queried)


def _mentioned(view: View, note: Document, names: set[str]) -> list[str]:
    if not names:
        return []
    text = "\n".join(_body(view, each) for each in (note, *view.among(note.embeds)))
    takes_any, letters = _ANY_PROPERTY.search(text), _letters(text)
    return sorted(name for name in names if takes_any or _letters(name) in letters)


def _body(view: View, note: Document) -> str:
    text = decode(view.source(note)).text
    return split_frontmatter(text).body if fold(note.source_path).endswith(".md") else text


def _letters(text: str) -> str:
    """Dataview also knows `Due Date` as `due-date`."""
    return re.sub(r"[\W_]+", "", fold(text))
