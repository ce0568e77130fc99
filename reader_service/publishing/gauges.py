"""What an operator watches of publishing."""

from collections.abc import Callable

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.operations import rows
from reader_service.publishing.sync_status import read_status
from site_builder.workspace import Workspace


def gauges(workspace: Workspace, database: Database, library: Library) -> list[tuple[str, str, Callable[[], float]]]:
    def pending() -> int:
        with database.read() as connection:
            return len(rows.pending_ids(connection))

    def published_at() -> float:
        return library.published().newest.published_at.timestamp()

    return [
        ("pending_publishes", "Publishes that wait for the publishing host.", pending),
        ("documents", "Documents in the served snapshot.", lambda: len(library.view().snapshot.documents)),
        ("published_timestamp_seconds", "When the newest snapshot was published.", published_at),
        ("publishing_held", "Whether a rollback holds publishing.", lambda: library.published().held),
        ("sync_failed", "Whether this host's last sync failed.", lambda: read_status(workspace).state == "failed"),
    ]
