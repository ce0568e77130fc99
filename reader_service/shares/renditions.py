"""A note as a public page would have it: no unlisted property, and no way to another note."""

import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from cachetools import LRUCache
from msgspec.structs import replace

from reader_service.documents.library import Library
from reader_service.documents.scope import EVERYTHING
from reader_service.documents.view import View
from reader_service.documents.whereabouts import Whereabouts
from reader_service.errors import ServiceError
from reader_service.preview.vaults import published_vault
from reader_service.shares.targets import Note
from site_builder import media
from site_builder.neutral import SCHEME, Target, relink_html
from site_builder.outputs.panel import panel_html
from site_builder.pipeline.bodies import parse_body
from site_builder.pipeline.unsaved import UnsavedNotes
from site_builder.snapshot.model import ANY_DOCUMENT, Attachment, Document, Property, Span
from site_builder.snapshot.panel import panel_of
from site_builder.snapshot.unlinking import unlink_html, unlink_panel
from site_builder.workspace import Workspace

_TAG_ADDRESS = f"{SCHEME}:tag/"
_TAG_LINK = re.compile(rf'<a class="tag" href="{_TAG_ADDRESS}[^"]*+">')
_COMPOSED_CHARACTERS = 32_000_000


@dataclass(frozen=True)
class Rendition:
    note: Note
    page: Document
    """The note's document, with the embeds and the queried notes of this rendition."""
    html: str
    panel: tuple[Property, ...]
    """In both, the links that are left are in neutral form."""
    attachments: Mapping[str, Attachment]
    """By path, as they are stored."""
    linked: frozenset[str]
    """The notes whose links became labels."""
    unlisted: tuple[str, ...]
    """The properties that its queries ask for and do not get."""


class _Page(NamedTuple):
    document: Document
    html: str
    unlisted: tuple[str, ...] = ()


class Renditions:
    def __init__(self, workspace: Workspace, library: Library, whereabouts: Whereabouts) -> None:
        self._workspace, self._library, self._whereabouts = workspace, library, whereabouts
        self._composed = LRUCache[tuple[str, str], _Page](
            _COMPOSED_CHARACTERS, getsizeof=lambda page: min(len(page.html), _COMPOSED_CHARACTERS)
        )
        # Composing reads a whole vault, so outsiders get one at a time. It holds up no page that is already made.
        self._finding, self._composing = threading.Lock(), threading.Lock()
        self._parse = lru_cache(2000)(parse_body)

    def of(self, note: Note) -> Rendition | None:
        """None if it would show what the view may not."""
        view, page = note
        if not note.has_queries:
            return self._unlinked(note, _Page(page, view.html(page)))
        # A stored result may print unlisted properties, so the queries are run again without them.
        made = self._with_public_results(view.snapshot_id, page.path)
        shown = {*made.document.embeds, *(made.document.queried or ())} - {ANY_DOCUMENT}
        if any(view.is_withdrawn(path) or not view.may_read(path) for path in shown):
            return None
        return self._unlinked(note, made)

    def _with_public_results(self, snapshot_id: str, path: str) -> _Page:
        with self._finding:
            if found := self._composed.get((snapshot_id, path)):
                return found
        with self._composing:
            with self._finding:
                found = self._composed.get((snapshot_id, path))
            found = found or self._compose(snapshot_id, path)
            with self._finding:
                return self._composed.setdefault((snapshot_id, path), found)

    def _compose(self, snapshot_id: str, path: str) -> _Page:
        """The same for every maker, since text flows into a note only if all its readers may read the source."""
        view = self._library.view(EVERYTHING, snapshot_id, history=True)
        if (publication := self._whereabouts.publication(snapshot_id, self._library.published())) is None:
            raise ServiceError("not_found", "That snapshot has just been pruned.")
        vault = published_vault(self._workspace, self._library, EVERYTHING, publication)
        composed = UnsavedNotes(vault, view.whole.attachment_paths, self._parse).compose_for_outsiders(path)
        page = composed.document
        return _Page(page, composed.objects[page.body_sha256].decode(), composed.unlisted)

    def _unlinked(self, note: Note, made: _Page) -> Rendition:
        page, html, unlisted = made
        site, linked = self._workspace.config.site, set[str]()

        def is_other(path: str) -> bool:
            linked.add(path)
            return path != page.path

        html = _TAG_LINK.sub('<a class="tag">', unlink_html(html, is_other))
        panel = unlink_panel(tuple(_without_tag_links(row) for row in panel_of(page) if site.lists(row.name)), is_other)
        used = _attachment_paths(html, panel) & note.view.visible.attachment_paths
        attachments = {path: _attachment(note.view, path) for path in sorted(used)}
        return Rendition(note, page, html, panel, attachments, frozenset(linked - {page.path}), unlisted)


def _without_tag_links(row: Property) -> Property:
    def unlinked(span: Span) -> Span:
        return Span(span.text) if span.url.startswith(_TAG_ADDRESS) else span

    return replace(row, values=tuple(tuple(map(unlinked, value)) for value in row.values))


def _attachment_paths(html: str, panel: tuple[Property, ...]) -> set[str]:
    """Read from the page itself, since its document also lists those of unlisted properties."""
    found: set[str] = set()

    def note(target: Target) -> str:
        if target.kind == "attachment":
            found.add(target.path)
        return ""

    relink_html(html, note)
    panel_html(panel, note, "en")
    return found


def _attachment(view: View, path: str) -> Attachment:
    """Under this path, though the view may know the same bytes by another."""
    return replace(view.attachment(view.attachment_id(path)), path=path, media_type=media.media_type(path))
