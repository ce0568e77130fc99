"""Keeps the vectors of the snapshots in use, and adds what they find to the hits by words."""

import hashlib
import threading
from collections.abc import Callable, Container
from typing import TYPE_CHECKING

import msgspec
from cachetools import LRUCache

from reader_service.documents.meaning.fusion import DEPTH, fuse
from reader_service.documents.meaning.loading import load_model
from reader_service.documents.meaning.sections import hit_at, sections_of
from reader_service.documents.meaning.store import VectorStore
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.search.model import Hit
from site_builder.workspace import Workspace

if TYPE_CHECKING:
    from reader_service.documents.meaning.vectors import DocumentVectors, Embedder

_SNAPSHOTS_IN_MEMORY = 3
_LEAST_EMBEDDED = 0.9
"""With a smaller share of the documents, those that happen to be embedded first would be favoured."""


class MeaningSearch:
    """One thread loads and embeds, and any number search. A search never waits for that one."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._embedder: Embedder | None = None
        self._vectors: dict[bytes, DocumentVectors] = {}
        """By a digest of the document, so that snapshots share those that did not change."""
        self._digests = LRUCache[str, dict[str, bytes]](_SNAPSHOTS_IN_MEMORY)
        self._lock = threading.Lock()
        self.version = 0
        """It grows whenever a search may give another answer."""
        self.on_lacking: Callable[[str], None] = lambda snapshot_id: None
        """Called when a search meets documents that have no vectors."""

    def load(self, before_download: Callable[[], None] = lambda: None) -> None:
        """Raises Refused if the extra is missing or the model cannot be loaded."""
        if self._embedder is None:
            model = load_model(self._workspace, before_download)
            from reader_service.documents.meaning.vectors import Embedder

            self._embedder = Embedder(model, VectorStore(self._workspace.state / "cache" / "meaning", model.digest))

    def embed(self, snapshot: Snapshot, before_embedding: Callable[[], None], progress: Progress = silent) -> int:
        """After `load`. Gives how many documents had no vectors in memory."""
        assert self._embedder
        digests = self._digests_of(snapshot)
        lacking = [path for path, digest in digests.items() if digest not in self._vectors]
        for done, path in enumerate(lacking):
            progress("Embedding", done, len(lacking))
            document = snapshot.documents[path]
            sections = list(sections_of(document, snapshot.html(document)))
            self._vectors[digests[path]] = self._embedder.vectors_of(sections, before_embedding)
            self.version += 1
        if lacking:
            with self._lock:
                in_use = set(digests.values()).union(*(each.values() for each in self._digests.values()))
            self._vectors = {digest: vectors for digest, vectors in self._vectors.items() if digest in in_use}
        return len(lacking)

    def prune(self) -> None:
        """After the served snapshot is embedded, so that its vectors count as used."""
        assert self._embedder
        self._embedder.store.prune(key for document in self._vectors.values() for key in document.keys)

    def search(
        self, snapshot: Snapshot, query: str, among: Container[str], limit: int, by_words: Callable[[int], list[Hit]]
    ) -> list[Hit]:
        """`by_words` takes a limit. No document outside `among` has any effect."""
        if self._embedder is None:
            return by_words(limit)
        vectors = self._vectors
        wanted = {path: digest for path, digest in self._digests_of(snapshot).items() if path in among}
        embedded = {path: vectors[digest] for path, digest in wanted.items() if digest in vectors}
        if len(embedded) < len(wanted):
            self.on_lacking(snapshot.id)
        if len(embedded) < _LEAST_EMBEDDED * len(wanted):
            return by_words(limit)
        query = query.encode(errors="replace").decode()  # A command's argument may hold bytes that are no text.
        hits = {hit.path: hit for hit in by_words(max(limit, DEPTH))}
        from reader_service.documents.meaning.nearest import nearest  # It needs the extra, as the model did.

        found = nearest(self._embedder.model, query, embedded, alone=not hits)

        def by_meaning(path: str) -> Hit:
            document, near = snapshot.documents[path], found[path]
            return hit_at(document, snapshot.html(document), near.section, near.start)

        return [hits.get(path) or by_meaning(path) for path in fuse(query, [*hits], [*found])[:limit]]

    def _digests_of(self, snapshot: Snapshot) -> dict[str, bytes]:
        with self._lock:
            if snapshot.id not in self._digests:
                self._digests[snapshot.id] = {
                    path: hashlib.sha256(msgspec.msgpack.encode(document)).digest()
                    for path, document in snapshot.documents.items()
                }
            return self._digests[snapshot.id]
