"""Which notes of an earlier snapshot are hidden from a scope, without opening it."""

from functools import lru_cache

from reader_service.documents.library import Library
from reader_service.documents.permissions import Permissions
from reader_service.documents.scope import Scope
from site_builder.diagnostics import Refused


class Past:
    """For one request. Of a snapshot that is pruned or damaged, it knows nothing."""

    def __init__(self, library: Library, scope: Scope) -> None:
        self._snapshots, self._scope = library._snapshots, scope
        published = self._snapshots.published()
        self._newest_id = published.newest.internal
        self._kept = {entry.internal for entry in self._snapshots.log(published)}
        self._permissions = lru_cache(4)(self._find_permissions)

    def is_narrowed(self, snapshot_id: str) -> bool:
        return bool((permissions := self._permissions(snapshot_id)) and permissions.is_narrow)

    def reads(self, snapshot_id: str, path: str) -> bool | None:
        """None if the snapshot has no note at this vault path."""
        permissions = self._permissions(snapshot_id)
        if permissions is None or path not in self._snapshots.sources.of(snapshot_id):
            return None
        return not permissions.hides(path)

    def _find_permissions(self, snapshot_id: str) -> Permissions | None:
        if snapshot_id not in self._kept:
            return None
        try:
            return Permissions(self._scope, self._snapshots.areas_by_sources(snapshot_id, self._newest_id))
        except Refused:
            return None
