"""What the audit trail records of a publish. Who may see which part is judged when it is read."""

from datetime import UTC, datetime

from sqlalchemy import Connection

from reader_service.database.connection import Database
from reader_service.identity.accounts import name_of
from reader_service.operations import rows as operations
from reader_service.publishing import work
from reader_service.publishing.audit import SYNC, Commit, Entry, Note, last_revision
from reader_service.publishing.audit_commits import commits_between, within_limit
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.journal import JournalEntry


def entry_of(copy: WorkingCopy, pending: JournalEntry, database: Database) -> Entry:
    cause = pending.cause
    with database.read() as connection:
        last, notes = last_revision(connection), _notes(connection, cause.operation_id)
    # HEAD is past the last entry if someone has committed in the working copy. A new working copy may lack that commit.
    since = last if last in (None, pending.old) else copy.repository.commit(str(last)) or pending.old
    # Any other publish has a message of its own, which is about its own commit alone.
    files = _files(copy, since if since and cause.kind == SYNC else pending.old, pending.new)
    return Entry(
        published_at=datetime.now(UTC),
        kind=cause.kind,
        publisher=cause.publisher,
        authors=list(cause.authors),
        message=cause.message,
        operation_id=cause.operation_id,
        revision=pending.new,
        snapshot_id=pending.snapshots.internal,
        files=files,
        made_public=pending.made_public,
        commits=_commits(copy, pending, since),
        notes=notes,
    )


def _files(copy: WorkingCopy, old: str, new: str) -> list[str]:
    return [copy.workspace_path(name) for name in copy.repository.differences(old, new)]


def _commits(copy: WorkingCopy, pending: JournalEntry, since: str | None) -> list[Commit]:
    """Those of a sync, and those that any publish finds in the working copy."""
    until = pending.new if pending.cause.kind == SYNC else pending.old
    if since == until:
        return []
    found = commits_between(copy, since, until)
    if found and since:
        # Upstream's squashed or rebased copy of what was published here brings nothing.
        changed = set(_files(copy, since, until))
        found = [commit for commit in found if not changed.isdisjoint(commit.about)]
    return [*within_limit(found)]


def _notes(connection: Connection, operation_id: str | None) -> list[Note]:
    operation = operations.find(connection, operation_id) if operation_id else None
    if operation is None or operation.kind != operations.PUBLISH or not operation.work:
        return []
    paths: dict[tuple[str, str], list[str]] = {}
    for draft in work.decode(operation.work).drafts:
        if draft.review == "submitted" and (text := draft.review_note.strip()):
            paths.setdefault((draft.user_id, text), []).extend(draft.paths)
    return [Note(name_of(connection, user_id), text, about) for (user_id, text), about in paths.items()]
