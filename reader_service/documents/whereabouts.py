"""Follows a note from one snapshot to the one that is served, without opening any.

It never guesses, as lineage.py and renames.py do: what it finds is shown to outsiders.
"""

from functools import lru_cache
from itertools import pairwise

from reader_service.documents.library import Library
from reader_service.documents.sources import SnapshotSources
from site_builder.snapshot.model import sha256
from site_builder.snapshot.publications import Publication, Published

_KEPT_PATHS = 4096
_NO_TEXT = {sha256(b""), sha256(b"\n")}


class Whereabouts:
    """It knows no scope, so a path that it gives must still be looked up in a view."""

    def __init__(self, library: Library) -> None:
        self._snapshots = library._snapshots
        self.path_now = lru_cache(_KEPT_PATHS)(self._follow)

    def publication(self, snapshot_id: str, published: Published) -> Publication | None:
        """None if it is pruned."""
        log = self._snapshots.log(published)
        return next((entry for entry in reversed(log) if entry.internal == snapshot_id), None)

    def _follow(self, path: str, snapshot_id: str, published: Published) -> str | None:
        """None if the note was gone at any time since, even if another has taken its path."""
        ids = [entry.internal for entry in self._snapshots.log(published)]
        places = {each: place for place, each in enumerate(ids)}
        steps = ids[places.get(snapshot_id, 0) : places.get(published.internal, len(ids)) + 1]
        for before, after in pairwise(map(self._snapshots.sources.of, steps)):
            if (found := _next_path(path, before, after)) is None:
                return None
            path = found
        return path


def _next_path(path: str, before: SnapshotSources, after: SnapshotSources) -> str | None:
    if (lost := before.get(path)) is None:
        return None
    if path in after:
        return path
    # A move rewrites relative links in the source, but not in the Markdown object.
    same = [
        new.path
        for new in after.apart_from(before).values()
        if new.path not in before
        and lost.markdown_sha256 not in _NO_TEXT
        and (new.source_sha256 == lost.source_sha256 or new.markdown_sha256 == lost.markdown_sha256)
    ]
    return same[0] if len(same) == 1 else None
