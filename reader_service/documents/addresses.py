"""The URLs of pages and attachments, from the service's root."""

from dataclasses import replace
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from reader_service.documents.view import View
from site_builder.neutral import Target, relink_html
from site_builder.outputs.property_values import property_values
from site_builder.snapshot.model import Document

PAGES = "/workspace/docs"
API = "/api/workspace/documents"

_quoted = lru_cache(8192)(quote)
"""Every page names the same folders and neighbours, and quoting is much of what a link costs."""


def with_query(path: str, view: View, *, pin: bool = False, history: bool = False, **others: str) -> str:
    """The URL stays in the view's snapshot if the request named it, and in history mode if that is on."""
    query = {name: value for name, value in others.items() if value}
    if pin or view.pinned:
        query["snapshot"] = view.snapshot_id
    if history or view.history:
        query["history"] = "true"
    encoded = "&".join([f"{name}={_quoted(value, '')}" for name, value in query.items()])
    return f"{path}?{encoded}" if query else path


def page_url(view: View, path: str, anchor: str = "", *, pin: bool = False) -> str:
    document = view.whole.documents.get(path)
    url = with_query(f"{PAGES}/{_quoted(path)}", view, pin=pin, history=bool(document and document.superseded))
    return url + Target("document", path, anchor).hash if anchor else url


def citation(view: View, path: str, anchor: str = "") -> str:
    """It names the snapshot, and history mode only if the document needs it."""
    document = view.whole.documents.get(path)
    history = "&history=true" if document and document.superseded else ""
    return f"{PAGES}/{_quoted(path)}?snapshot={view.snapshot_id}{history}{Target('document', path, anchor).hash}"


def url_of(view: View, target: Target) -> str:
    if target.kind == "document":
        return page_url(view, target.path, target.fragment)
    if target.kind == "tag":
        return with_query(PAGES, view, tag=target.path)
    # Always pinned: the page and its pictures are one answer, even if a publish comes between them.
    return with_query(f"{API}/attachment", view, pin=True, id=view.attachment_id(target.path)) + target.hash


def cited_url(view: View, target: Target) -> str:
    """As `url_of`, but a link to a document is a citation in the same snapshot."""
    return url_of(view if target.kind == "attachment" else replace(view, pinned=True, history=False), target)


def properties_of(view: View, document: Document) -> dict[str, Any]:
    return property_values(document, lambda target: cited_url(view, target))


def body_html(view: View, document: Document) -> str:
    return relink_html(view.html(document), lambda target: url_of(view, target))
