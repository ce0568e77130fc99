"""Most publishes change no path, title or link, so the next snapshot takes the tables that were made for the last."""

import threading
from collections.abc import Callable, Mapping, Sequence
from itertools import compress, count
from operator import attrgetter, is_not
from typing import Generic, NamedTuple, TypeVar

from site_builder.outputs.navigation import Navigation
from site_builder.snapshot.model import Document, Snapshot, SnapshotManifest

_KEPT = 4

_T = TypeVar("_T")


class _Table(NamedTuple, Generic[_T]):
    documents: Sequence[Document]
    other: object
    value: _T


class _Tables(Generic[_T]):
    """Of one kind, which reads only these fields of a document."""

    def __init__(self, *fields: str) -> None:
        self._read, self._lock = attrgetter(*fields), threading.Lock()
        self._kept: list[_Table[_T]] = []

    def get(self, documents: Sequence[Document], make: Callable[[], _T], other: object = None) -> _T:
        """`other` is whatever else it is made from."""
        found = next((table for table in self._kept if self._fits(table, documents, other)), None)
        table = _Table(documents, other, found.value if found else make())
        with self._lock:
            self._kept = [table, *(each for each in self._kept if each is not found)][:_KEPT]
        return table.value

    def _fits(self, table: _Table[_T], documents: Sequence[Document], other: object) -> bool:
        if len(table.documents) != len(documents) or table.other != other:
            return False
        # A snapshot shares most of its documents with the one that was opened before it.
        places = compress(count(), map(is_not, table.documents, documents))
        return all(self._read(table.documents[place]) == self._read(documents[place]) for place in places)


class Reuse:
    """A table is found by all that it is made from, so it never serves one who sees less. Threads may share this."""

    def __init__(self) -> None:
        self._navigations = _Tables[Navigation]("path", "title", "permalink", "icon")
        self._backlinks = _Tables[Mapping[str, Sequence[str]]]("path", "links")
        self._superseded = _Tables[Sequence[str]]("path", "superseded")

    def navigation(self, manifest: SnapshotManifest, documents: Mapping[str, Document]) -> Navigation:
        shown = tuple(documents.values())
        return self._navigations.get(shown, lambda: Navigation(manifest, documents), manifest.navigation)

    def backlinks(self, snapshot: Snapshot) -> Mapping[str, Sequence[str]]:
        return self._backlinks.get(snapshot.manifest.documents, lambda: snapshot.backlinks)

    def superseded(self, snapshot: Snapshot) -> Sequence[str]:
        documents = snapshot.manifest.documents
        return self._superseded.get(documents, lambda: [each.path for each in documents if each.superseded])
