"""The published snapshots, whole. Only this package may import it: nothing here knows who is asking."""

from functools import lru_cache

from reader_service.documents.sources import Sources
from reader_service.errors import ServiceError
from site_builder.snapshot.publications import Publication, Published
from site_builder.workspace import Workspace

OPEN_SNAPSHOTS = 4


class Snapshots:
    def __init__(self, workspace: Workspace) -> None:
        self.store, self.publications = workspace.impatient.reader_store(), workspace.impatient.publications()
        self.sources = Sources(self.store)
        self.open = lru_cache(OPEN_SNAPSHOTS)(self.store.open)
        self.log = lru_cache(2)(self._read_log)

    def published(self) -> Published:
        if (published := self.publications.current()) is None:
            raise ServiceError("unavailable", "Nothing is published yet. An operator can run `pressmark sync`.")
        return published

    def _read_log(self, published: Published) -> tuple[Publication, ...]:
        return tuple(self.publications.log(published))
