"""What one reader may be told of the note at a stored path."""

import posixpath
from typing import NamedTuple

from reader_service.documents.addresses import page_url
from reader_service.documents.library import Library
from reader_service.documents.view import View


class Named(NamedTuple):
    title: str
    url: str
    """From the service's root. Empty if there is no page."""
    path: str = ""
    """Of that page."""


def named(view: View, path: str) -> Named | None:
    """Of a published note, also if it has been renamed since."""
    document = view.whole.documents.get(path) or view.moved_to(path)
    return Named(document.title, page_url(view, document.path), document.path) if document else None


def named_if_removed(library: Library, view: View, path: str) -> Named | None:
    """None if it was closed to the reader when it went, or would be now."""
    is_open = view.may_read(path) and not (view.is_withdrawn(path) or view.is_excluded(path))
    return Named(file_title(path), "") if is_open and not library.is_closed(view.scope, path) else None


def file_title(path: str) -> str:
    return posixpath.basename(path).removesuffix(".md")


def differences_url(url: str, since: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}view=differences&since={since}"
