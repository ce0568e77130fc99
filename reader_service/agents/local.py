"""The snapshots of a workspace on this machine, for whoever can read its files anyway."""

from reader_service.agents.answers import Answers
from reader_service.documents.library import Choice, Library
from reader_service.errors import ServiceError
from site_builder.diagnostics import Refused
from site_builder.snapshot.names import resolve_id
from site_builder.snapshot.search.indexes import Indexes
from site_builder.snapshot.store import BUILT
from site_builder.workspace import Workspace


class LocalLibrary(Library):
    """Any stored snapshot can be named. By default it reads the published one, else the last built."""

    def choose(self, snapshot_id: str | None) -> Choice:
        published = self.publications.current()
        if (default := published or self.store.pointer(BUILT)) is None:
            raise ServiceError("unavailable", "There is no snapshot yet. Run `pressmark build`.")
        try:
            wanted = default.internal if snapshot_id is None else resolve_id(self.store, snapshot_id)
        except Refused as refusal:
            raise ServiceError("not_found", refusal.diagnostics[0].message) from refusal
        return Choice(wanted, default.internal, published.newest.internal if published else default.internal)


def local_answers(workspace: Workspace) -> Answers:
    indexes = Indexes(workspace.cache() or workspace.state / "cache")
    return Answers(LocalLibrary(workspace.reader_store(), workspace.publications(), indexes, workspace.config.limits))
