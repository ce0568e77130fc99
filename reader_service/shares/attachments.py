"""A shared page's attachments, without their metadata."""

from collections.abc import Callable, Iterator
from functools import partial
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached
from msgspec.structs import replace

from reader_service.documents.library import Library
from reader_service.documents.view import View
from site_builder import media
from site_builder.attachments.findings import Unreadable
from site_builder.chunks import hash_and_size
from site_builder.snapshot.model import Attachment

_KEPT_FILES = 10_000


class SharedFile(NamedTuple):
    attachment: Attachment
    """With the hash and the size of what is sent."""
    read: Callable[[range | None], Iterator[bytes]]


class StrippedAttachments:
    """Only hashes and sizes are kept, so a file that has metadata is stripped again for each request."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._measured = cached(LRUCache(_KEPT_FILES), key=lambda _, original: original, lock=Lock())(self._measure)

    def file(self, view: View, original: Attachment) -> SharedFile | None:
        """None if it is too damaged to tell what it carries."""
        if (stripped := self._measured(view, original)) is None:
            return None
        if stripped == original:
            return SharedFile(original, partial(self._library.read_attachment, view, original.sha256))
        return SharedFile(
            stripped, lambda wanted: _within(self._stripped(view, original), wanted or range(stripped.size))
        )

    def _measure(self, view: View, original: Attachment) -> Attachment | None:
        try:
            digest, size = hash_and_size(self._stripped(view, original))
        except Unreadable:
            return None
        return replace(original, sha256=digest, size=size)

    def _stripped(self, view: View, original: Attachment) -> Iterator[bytes]:
        from site_builder.attachments.strip import stripped  # Pillow and lxml are slow to import.

        return stripped(media.extension(original.path), self._library.read_attachment(view, original.sha256), set())


def _within(chunks: Iterator[bytes], wanted: range) -> Iterator[bytes]:
    start = 0
    for chunk in chunks:
        if part := chunk[max(wanted.start - start, 0) : wanted.stop - start]:
            yield part
        if (start := start + len(chunk)) >= wanted.stop:
            return
