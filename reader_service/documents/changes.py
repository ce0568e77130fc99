"""What became of the documents between two snapshots."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from reader_service.documents.addresses import citation
from reader_service.documents.comparison import panels_differ
from reader_service.documents.renames import Renames
from reader_service.documents.view import View
from site_builder.snapshot.model import Document

Kind = Literal["added", "changed", "moved", "superseded", "removed"]


class Change(Struct):
    change: Kind
    path: str
    title: str
    status: str
    citation: str
    """For a removed document, this cites the older snapshot."""
    superseded_by: list[str]
    previous_path: str | None = None


class Changes(Struct):
    snapshot_id: str
    revision: str | None
    working_draft: bool
    since: str
    items: list[Change]
    next_cursor: str | None


def changes(old: View, new: View, *, history: bool) -> Changes:
    """Both views are in history mode. Without `history`, a document that was superseded before is left out."""
    found = [
        Change(kind, d.path, d.title, d.status, citation(view, d.path), view.successors_if_superseded(d), previous)
        for kind, view, d, previous in _changed(old, new)
        if history or kind == "superseded" or not d.superseded
    ]
    return Changes(new.snapshot_id, new.revision, new.working_draft, old.snapshot_id, found, None)


def _changed(old: View, new: View) -> Iterator[tuple[Kind, View, Document, str | None]]:
    renames = Renames(old, new)
    earlier: dict[str, Document] = {}
    for document in old.documents.values():
        if (later := renames.follow(document.path)) and later.path not in earlier:
            earlier[later.path] = document
        else:
            yield "removed", old, document, None
    for path, document in new.documents.items():
        before = earlier.get(path)
        if before is None:
            yield "added", new, document, None
            continue
        previous = None if before.path == path else before.path
        if document.superseded and not before.superseded:
            yield "superseded", new, document, previous
        elif previous:
            yield "moved", new, document, previous
        elif differ(old, before, new, document):
            yield "changed", new, document, None


def differ(old: View, before: Document, new: View, after: Document) -> bool:
    is_same = _content(old, before) == _content(new, after) and new.reads_as(after, old, before)
    return not is_same or panels_differ(before, after)


def _content(view: View, document: Document) -> tuple[object, ...]:
    files = [attachment.sha256 for attachment in view.attachments(document)]
    return document.source_sha256, document.title, document.status, files
