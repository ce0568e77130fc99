"""Finds a document or an anchor by name. The error for a wrong name suggests the nearest ones."""

import difflib
import posixpath

from reader_service.documents.passages import anchors
from reader_service.documents.view import View
from reader_service.errors import ServiceError
from site_builder.snapshot.model import Document
from site_builder.source.names import fold

_SUGGESTIONS = 5
_LONGEST_COMPARED = 300


def find_document(view: View, path: str) -> Document | None:
    """By its path, with or without `.md`, or by a former one, even if it is superseded."""
    return view.whole.find(path) or view.whole.find(f"{path}.md") or view.moved_to(path)


def document_named(view: View, path: str) -> Document:
    if found := find_document(view, path):
        return view.document(found.path)
    nearest = _nearest_paths(view, path)
    hint = f"The nearest are: {'; '.join(nearest)}" if nearest else "List or search the documents to find its path."
    raise ServiceError("not_found", f"This snapshot has no such document. {hint}", suggestions=nearest)


def anchor_named(document: Document, anchor: str) -> str:
    """By the anchor itself, or by its heading's text. An empty anchor means the whole document."""
    real, wanted = anchors(document), anchor.removeprefix("#")
    if not wanted or wanted in real:
        return wanted
    names = [*((name, name) for name in real), *((section.title, section.anchor) for section in document.sections)]
    if found := next((name for text, name in names if fold(text) == fold(wanted)), None):
        return found
    hint = f"Its anchors are: {', '.join(real)}" if real else "It has none, so leave the anchor out."
    raise ServiceError("not_found", f"{document.path} has no such anchor. {hint}", anchors=real)


def _nearest_paths(view: View, path: str) -> list[str]:
    wanted = fold(path[:_LONGEST_COMPARED]).removesuffix(".md")
    known: dict[str, list[str]] = {}
    for document in view.documents.values():
        whole = fold(document.path).removesuffix(".md")
        for name in {whole, posixpath.basename(whole), fold(document.title), *map(fold, document.aliases)}:
            known.setdefault(name, []).append(document.path)
    close = (
        name
        for form in dict.fromkeys((wanted, posixpath.basename(wanted)))
        for name in difflib.get_close_matches(form, known, _SUGGESTIONS, cutoff=0.5)
    )
    return list(dict.fromkeys(path for name in close for path in known[name]))[:_SUGGESTIONS]
