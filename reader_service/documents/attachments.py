"""Reads a stored attachment, or a range of it, a chunk at a time.

No byte is given out unchecked. An attachment is first read through and held to its hash, and the hash of each chunk is
noted on the way. Each chunk is then fetched by itself, so a paused download keeps no file or connection open.
"""

import threading
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cachetools import LRUCache

from site_builder.chunks import CHUNK_BYTES
from site_builder.diagnostics import Refused
from site_builder.snapshot.model import sha256
from site_builder.snapshot.store import Store

_KEPT_CHUNKS = 20_000


class _Chunk(NamedTuple):
    start: int
    stop: int
    sha256: str


class AttachmentReader:
    """Threads may share one."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._checked = LRUCache[str, list[_Chunk]](
            _KEPT_CHUNKS, getsizeof=lambda chunks: min(len(chunks) + 1, _KEPT_CHUNKS)
        )

    def read(self, digest: str, wanted: range | None = None) -> Iterator[bytes]:
        """A player asks for many ranges of one file, so for a range an earlier check of the whole will do."""
        with self._lock:
            chunks = None if wanted is None else self._checked.get(digest)
        if chunks is None:
            chunks = list(_outline(self._store.stream(digest)))
            with self._lock:
                self._checked[digest] = chunks
        for start, stop, chunk_digest in chunks:
            if wanted is None:
                yield self._fetch(digest, start, stop, chunk_digest)
            elif start < wanted.stop and wanted.start < stop:
                yield self._fetch(digest, start, stop, chunk_digest)[max(wanted.start - start, 0) : wanted.stop - start]

    def _fetch(self, digest: str, start: int, stop: int, chunk_digest: str) -> bytes:
        try:
            return self._store.read_range(digest, start, stop, chunk_digest)
        except Refused:
            # If only the cache's copy was damaged, checking the whole again replaces it.
            for _ in self._store.stream(digest):
                pass
            return self._store.read_range(digest, start, stop, chunk_digest)


def _outline(pieces: Iterable[bytes]) -> Iterator[_Chunk]:
    start = 0
    for piece in pieces:
        for offset in range(0, len(piece), CHUNK_BYTES):
            chunk = piece[offset : offset + CHUNK_BYTES]
            yield _Chunk(start, start + len(chunk), sha256(chunk))
            start += len(chunk)
