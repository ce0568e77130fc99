"""A view's documents, filtered and in pages."""

import base64
from collections.abc import Container
from dataclasses import dataclass
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.documents.view import View
from reader_service.errors import ServiceError
from site_builder.snapshot.model import Document, canonical_json, sha256
from site_builder.snapshot.records import Hash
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

    @property
    def digest(self) -> str:
        return sha256(canonical_json(self))[:16]


def paths_matching(view: View, filters: Filters) -> Container[str]:
    if not (filters.type or filters.status or filters.tag):
        return view.documents
    return {document.path for document in matching(view, filters.type, filters.status, filters.tag)}


@dataclass(frozen=True)
class Page:
    view: View
    documents: list[Document]
    next_cursor: str | None


class _Cursor(Struct, frozen=True, array_like=True):
    snapshot_id: Hash
    filters: str
    start: Annotated[int, Meta(ge=0)]
    """A place among all the snapshot's documents, so that a withdrawal between two pages skips nothing."""


def page(
    library: Library,
    scope: Scope,
    filters: Filters,
    snapshot_id: str | None = None,
    cursor: str | None = None,
    limit: int = DEFAULT_LIMIT,
) -> Page:
    """A cursor goes on in the snapshot where it began, whatever was published since."""
    start = 0
    if cursor:
        resumed = _decode(cursor)
        if resumed.filters != filters.digest or snapshot_id not in (None, resumed.snapshot_id):
            message = "This cursor belongs to another list. Send it with the filters and snapshot of the first page."
            raise ServiceError("invalid", message)
        snapshot_id, start = resumed.snapshot_id, resumed.start
    view = library.view(scope, snapshot_id, history=filters.history)
    places = view.whole.places
    rest = [d for d in matching(view, filters.type, filters.status, filters.tag) if places[d.path] >= start]
    if len(rest) <= limit:
        return Page(view, rest, None)
    return Page(view, rest[:limit], _encode(_Cursor(view.snapshot_id, filters.digest, places[rest[limit].path])))


def _encode(cursor: _Cursor) -> str:
    return base64.urlsafe_b64encode(canonical_json(cursor)).decode().rstrip("=")


def _decode(cursor: str) -> _Cursor:
    try:
        return msgspec.json.decode(base64.b64decode(cursor + "=" * (-len(cursor) % 4), b"-_", True), type=_Cursor)
    except (ValueError, msgspec.DecodeError):
        raise ServiceError("invalid", "This is not a cursor. Send the `next_cursor` of the page before.") from None
