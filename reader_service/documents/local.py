"""The snapshots of a workspace on this machine, for commands. Whoever runs them can read its files anyway."""

from reader_service.documents.answers import Answers
from reader_service.documents.library import Library, SnapshotIds
from reader_service.documents.scope import EVERYTHING
from reader_service.errors import ServiceError
from site_builder.diagnostics import Refused
from site_builder.snapshot.names import resolve_id
from site_builder.snapshot.store import BUILT
from site_builder.workspace import Workspace


class _LocalLibrary(Library):
    """Any stored snapshot can be named. By default it reads the published one, else the last built."""

    def _choose(self, snapshot_id: str | None) -> SnapshotIds:
        store, published = self._snapshots.store, self._snapshots.publications.current()
        if (default := published or store.pointer(BUILT)) is None:
            raise ServiceError("unavailable", "There is no snapshot yet. Run `pressmark build`.")
        try:
            wanted = default.internal if snapshot_id is None else resolve_id(store, snapshot_id)
        except Refused as refusal:
            raise ServiceError("not_found", refusal.diagnostics[0].message) from refusal
        return SnapshotIds(wanted, default.internal, published.newest.internal if published else default.internal)


def local_answers(workspace: Workspace) -> Answers:
    workspace.cache_folder()  # The search index goes there, so it is first closed to other users and hidden from git.
    return Answers(_LocalLibrary(workspace), EVERYTHING)
