"""Most publishes change no title and no path, so the next snapshot takes the navigation of the last."""

from collections import deque
from collections.abc import Mapping
from operator import attrgetter

from site_builder.outputs.navigation import Navigation
from site_builder.snapshot.model import Document, SnapshotManifest

_KEPT = 4
_SHOWN = attrgetter("path", "title", "permalink", "icon")
"""All that a navigation reads of a document."""


class Navigations:
    """One is found by all that it is made from, so it never serves a reader who sees less. Threads may share this."""

    def __init__(self) -> None:
        self._kept: deque[tuple[object, Navigation]] = deque(maxlen=_KEPT)

    def of(self, manifest: SnapshotManifest, documents: Mapping[str, Document]) -> Navigation:
        inputs = manifest.navigation, list(map(_SHOWN, documents.values()))
        if (found := next((kept for own, kept in self._kept.copy() if own == inputs), None)) is None:
            self._kept.append((inputs, found := Navigation(manifest, documents)))
        return found
