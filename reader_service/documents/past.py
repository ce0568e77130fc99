"""What earlier snapshots held, and which of their notes are hidden from a scope, without opening them."""

from functools import lru_cache

from reader_service.documents.library import Library
from reader_service.documents.permissions import Permissions
from reader_service.documents.scope import Scope
from site_builder.diagnostics import Refused
from site_builder.snapshot.publications import Switch


class Past:
    """For one request. Of a snapshot that is pruned or damaged, it knows nothing."""

    def __init__(self, library: Library, scope: Scope) -> None:
        self._snapshots, self._scope = library._snapshots, scope
        self._published = published = self._snapshots.published()
        self.newest_id = published.newest.internal
        self._log = self._snapshots.log(published)
        self._kept = {entry.internal for entry in self._log}
        self._permissions = lru_cache(4)(self._find_permissions)

    def is_narrowed(self, snapshot_id: str) -> bool:
        return bool((permissions := self._permissions(snapshot_id)) and permissions.is_narrow)

    def reads(self, snapshot_id: str, path: str) -> bool | None:
        """None if the snapshot has no note at this vault path."""
        permissions = self._permissions(snapshot_id)
        if permissions is None or path not in self._snapshots.sources.of(snapshot_id):
            return None
        return not permissions.hides(path)

    def last_read(self, path: str) -> bool:
        """Whether the scope reads the newest note that was at this vault path."""
        had = (entry.internal for entry in reversed(self._log) if path in self._snapshots.sources.of(entry.internal))
        return bool(self.reads(next(had, ""), path))

    def source_path(self, snapshot_id: str, path: str) -> str:
        source = self._snapshots.sources.of(snapshot_id).get(path) if self.reads(snapshot_id, path) else None
        return source.source_path if source else ""

    def edited_between(self, first_id: str, second_id: str) -> list[str]:
        """The notes that the scope reads, and whose sources differ or are in only one of the two."""
        if not (self._permissions(first_id) and self._permissions(second_id)):
            return []
        first, second = map(self._snapshots.sources.of, (first_id, second_id))
        ours, theirs = (
            {(path, source.source_sha256) for path, source in sources.items()}
            for sources in (first.apart_from(second), second.apart_from(first))
        )
        paths = sorted({path for path, _ in ours ^ theirs})
        return [path for path in paths if False not in (self.reads(first_id, path), self.reads(second_id, path))]

    def switches(self, until: str | None = None) -> tuple[Switch, ...]:
        """Oldest first. `until` leaves out those that came after that snapshot was published."""
        switches: tuple[Switch, ...] = self._snapshots.switches(self._published)
        end = max((entry.published_at for entry in self._log if entry.internal == until), default=None)
        return tuple(switch for switch in switches if end is None or switch.switched_at <= end)

    def _find_permissions(self, snapshot_id: str) -> Permissions | None:
        if snapshot_id not in self._kept:
            return None
        try:
            return Permissions(self._scope, self._snapshots.areas_by_sources(snapshot_id, self.newest_id))
        except Refused:
            return None
