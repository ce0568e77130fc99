"""What the audit trail records of a publish."""

from datetime import UTC, datetime

from reader_service.database.connection import Database
from reader_service.publishing.audit import Entry
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.journal import JournalEntry


def entry_of(copy: WorkingCopy, pending: JournalEntry, _database: Database) -> Entry:
    cause = pending.cause
    return Entry(
        published_at=datetime.now(UTC),
        kind=cause.kind,
        publisher=cause.publisher,
        authors=list(cause.authors),
        message=cause.message,
        operation_id=cause.operation_id,
        revision=pending.new,
        snapshot_id=pending.snapshots.internal,
        files=[copy.workspace_path(name) for name in copy.repository.differences(pending.old, pending.new)],
        made_public=pending.made_public,
    )
