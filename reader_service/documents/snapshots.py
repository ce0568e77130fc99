"""The published snapshots, whole. Only this package may import it: nothing here knows who is asking."""

from functools import lru_cache, partial

from reader_service.documents.areas import NewestAreas, SnapshotAreas
from reader_service.documents.lineage import Lineage, Moves, moves
from reader_service.documents.reuse import Reuse
from reader_service.documents.sources import Sources
from reader_service.errors import ServiceError
from site_builder.snapshot.model import Snapshot, SnapshotManifest
from site_builder.snapshot.publications import Publication, Published
from site_builder.snapshot.reopening import ManifestReader, SoundRecords
from site_builder.workspace import Workspace

OPEN_SNAPSHOTS = 4
NO_SUCH_SNAPSHOT = "No such snapshot was published, or it has been pruned."
_KEPT_MOVES = 65536


class Snapshots:
    def __init__(self, workspace: Workspace) -> None:
        self.store, self.publications = workspace.impatient.reader_store(), workspace.impatient.publications()
        self.reuse = Reuse()
        self.sources = Sources(self.store)
        reader = ManifestReader(SnapshotManifest, workspace.memory.latest(SoundRecords))
        self.open = lru_cache(OPEN_SNAPSHOTS)(partial(self.store.open, reader=reader))
        self.log = lru_cache(2)(self._read_log)
        self.switches = lru_cache(1)(lambda published: tuple(self.publications.switches(published)))
        self.newest = lru_cache(1)(self._find_newest)
        self.areas = lru_cache(OPEN_SNAPSHOTS)(self._find_areas)
        self._content, self._moves = workspace.config.content, lru_cache(_KEPT_MOVES)(self._find_moves)

    def forget(self) -> None:
        """Frees those that are open. The entries of the last one stay, since the next has most of them too."""
        for cached in (self.open, self.newest, self.areas):
            cached.cache_clear()

    def areas_by_sources(self, snapshot_id: str, newest_id: str) -> SnapshotAreas:
        """As `areas`, without opening the snapshot."""
        sources = self.sources.of(snapshot_id)
        return SnapshotAreas(snapshot_id, sources.areas, sources, self.newest(newest_id))

    def public_beside(self, snapshot_id: str) -> Snapshot:
        published = self.published()
        entries = [published] if published.internal == snapshot_id else self.log(published)[::-1]
        if (entry := next((each for each in entries if each.internal == snapshot_id), None)) is None:
            raise ServiceError("not_found", NO_SUCH_SNAPSHOT)
        return self.open(entry.public)

    def published(self) -> Published:
        if (published := self.publications.current()) is None:
            raise ServiceError("unavailable", "Nothing is published yet. An operator can run `pressmark sync`.")
        return published

    def _read_log(self, published: Published) -> tuple[Publication, ...]:
        return tuple(self.publications.log(published))

    def _find_newest(self, newest_id: str) -> NewestAreas:
        def lineage() -> Lineage:
            ids = [entry.internal for entry in self.log(self.published())]
            return Lineage([*ids, newest_id], self._moves)

        return NewestAreas(self.open(newest_id), self._content, lineage, self.sources.of)

    def _find_areas(self, snapshot_id: str, newest_id: str) -> SnapshotAreas:
        snapshot = self.open(snapshot_id)
        return SnapshotAreas(snapshot_id, snapshot.manifest.areas or (), snapshot.documents, self.newest(newest_id))

    def _find_moves(self, old_id: str, new_id: str) -> Moves:
        return moves(self.sources.of(old_id), self.sources.of(new_id), self.store.read)
