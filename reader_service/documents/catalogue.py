"""A view's documents, filtered and in pages."""

from collections.abc import Container
from dataclasses import dataclass

from msgspec import Struct

from reader_service.documents.library import Library
from reader_service.documents.paging import Cursor, digest
from reader_service.documents.scope import Scope
from reader_service.documents.view import View
from site_builder.snapshot.model import Document
from site_builder.source.names import fold, is_within

DEFAULT_LIMIT, LARGEST_LIMIT = 100, 1000


def matching(view: View, type: str | None = None, status: str | None = None, tag: str | None = None) -> list[Document]:
    """In navigation order. Letter case does not matter, and a tag includes those nested in it."""
    type, status, tag = fold(type or ""), fold(status or ""), fold(tag or "").removeprefix("#").rstrip("/")
    return [
        document
        for document in view.documents.values()
        if (not type or fold(document.type) == type)
        and (not status or fold(document.status) == status)
        and (not tag or any(is_within(fold(own), tag) for own in document.tags))
    ]


class Filters(Struct, frozen=True):
    type: str = ""
    status: str = ""
    tag: str = ""
    history: bool = False


def paths_matching(view: View, filters: Filters) -> Container[str]:
    if not (filters.type or filters.status or filters.tag):
        return view.visible.paths
    return {document.path for document in matching(view, filters.type, filters.status, filters.tag)}


@dataclass(frozen=True)
class Page:
    view: View
    documents: list[Document]
    next_cursor: str | None


@dataclass(frozen=True)
class Remaining:
    """The matching documents from a cursor on."""

    view: View
    filters: Filters
    documents: list[Document]

    def page(self, size: int) -> Page:
        if len(self.documents) <= size:
            return Page(self.view, self.documents, None)
        # A place among all the snapshot's documents, so that a withdrawal between two pages skips nothing.
        start = self.view.whole.places[self.documents[size].path]
        following = Cursor(self.view.snapshot_id, digest(self.filters), start)
        return Page(self.view, self.documents[:size], following.encoded())


def remaining(
    library: Library, scope: Scope, filters: Filters, snapshot_id: str | None, cursor: str | None
) -> Remaining:
    start = 0
    if cursor:
        resumed = Cursor.read(cursor, digest(filters), snapshot_id)
        snapshot_id, start = resumed.snapshot_id, resumed.start
    view = library.view(scope, snapshot_id, history=filters.history)
    found, places = matching(view, filters.type, filters.status, filters.tag), view.whole.places
    return Remaining(view, filters, [document for document in found if places[document.path] >= start])
