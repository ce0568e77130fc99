"""Publishes drafts as one commit."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from reader_service.changes.plan import Plan, plan_changes
from reader_service.database.connection import Database
from reader_service.drafts import rows as draft_rows
from reader_service.drafts.model import Draft, Upload
from reader_service.drafts.uploads import read as read_upload
from reader_service.errors import ServiceError
from reader_service.identity.accounts import Accounts
from reader_service.publishing import work
from reader_service.publishing.from_drafts.source_check import SourceCheck
from reader_service.publishing.publish import Unsound, publish_commit
from reader_service.publishing.redaction import selected_files, validation_failed
from reader_service.publishing.worker import Job
from reader_service.working_copy.commits import Person, write_commit
from reader_service.working_copy.conflicts import source_conflict
from reader_service.working_copy.journal import Cause
from site_builder.diagnostics import Diagnostic
from site_builder.workspace import Workspace


def publish_drafts(job: Job) -> None:
    asked = work.decode(job.operation.work)
    check = SourceCheck(job.copy, job.workspace.config, asked.drafts)
    if check.conflicts:
        raise source_conflict(check.conflicts)
    plan = plan_drafts(job.workspace, job.database, check, asked.drafts)
    writers = [Person.of(Accounts(job.database).with_id(user_id)) for user_id in _writers(asked.drafts)]
    message = asked.message.strip() or _default_message(asked.drafts)
    trailers = "".join(f"\nCo-authored-by: {name} <{email}>" for name, email in writers[1:])
    commit = write_commit(
        job.copy, check.head, plan.edits, writers[0], Person.of(job.publisher), f"{message}\n{trailers}"
    )
    authors = tuple(writer.name for writer in writers)
    cause = Cause(job.operation.kind, job.publisher.name, message, authors, job.operation.id, tuple(plan.uploads))
    try:
        publish_commit(
            job.workspace,
            job.copy,
            check.head,
            commit,
            confirm_public=asked.confirm_public,
            cause=cause,
            accepted={path: data for path, data in check.accepted.items() if _replaces(plan, check, path)},
            database=job.database,
        )
    except Unsound as unsound:
        raise validation_failed(job.workspace, unsound.diagnostics, unsound.selected | check.typed) from None


def plan_drafts(workspace: Workspace, database: Database, check: SourceCheck, drafts: Sequence[Draft]) -> Plan:
    with database.read() as connection:
        uploads = [upload for user_id in _writers(drafts) for upload in draft_rows.uploads_of(connection, user_id)]
    readers = {upload: partial(_upload_data, database, upload) for upload in uploads}
    try:
        return plan_changes(drafts, readers, check.vault, check.committed, workspace.cache_folder())
    except ServiceError as refusal:
        if refusal.code != "validation_failed":
            raise
        diagnostics = cast(list[Diagnostic], refusal.details["diagnostics"])
        raise validation_failed(workspace, diagnostics, selected_files(check.vault) | check.typed) from None


def _replaces(plan: Plan, check: SourceCheck, path: str) -> bool:
    """Renaming or deleting a pointer page does not take in an edit to the file that it points at."""
    return path in plan.edits or all(
        not note.pointed or note.pointed.path != path for note in check.vault.internal.notes
    )


def _writers(drafts: Sequence[Draft]) -> list[str]:
    return list(dict.fromkeys(draft.user_id for draft in drafts))


def _upload_data(database: Database, upload: Upload) -> bytes:
    return b"".join(read_upload(database, upload))


def _default_message(drafts: Sequence[Draft]) -> str:
    return f"Publish {drafts[0].path}" + (f" and {len(drafts) - 1:,} more" if len(drafts) > 1 else "")
