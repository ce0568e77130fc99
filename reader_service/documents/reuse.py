"""Most publishes change no path, title or link, so the next snapshot takes the tables that were made for the last."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter
from typing import Generic, TypeVar

from site_builder.outputs.navigation import Navigation
from site_builder.snapshot.model import Document, Snapshot, SnapshotManifest

_KEPT = 4

_T = TypeVar("_T")


class _Recent(Generic[_T]):
    def __init__(self) -> None:
        self._kept: deque[tuple[object, _T]] = deque(maxlen=_KEPT)

    def get(self, inputs: object, make: Callable[[], _T]) -> _T:
        if (found := next((kept for own, kept in self._kept.copy() if own == inputs), None)) is None:
            self._kept.append((inputs, found := make()))
        return found


class Reuse:
    """A table is found by all that it is made from, so it never serves one who sees less. Threads may share this."""

    def __init__(self) -> None:
        self._navigations, self._backlinks = _Recent[Navigation](), _Recent[Mapping[str, Sequence[str]]]()

    def navigation(self, manifest: SnapshotManifest, documents: Mapping[str, Document]) -> Navigation:
        inputs = manifest.navigation, _columns(tuple(documents.values()), "path", "title", "permalink", "icon")
        return self._navigations.get(inputs, lambda: Navigation(manifest, documents))

    def backlinks(self, snapshot: Snapshot) -> Mapping[str, Sequence[str]]:
        return self._backlinks.get(_columns(snapshot.manifest.documents, "path", "links"), lambda: snapshot.backlinks)


def _columns(documents: Sequence[Document], *fields: str) -> list[list[object]]:
    return [list(map(attrgetter(field), documents)) for field in fields]
