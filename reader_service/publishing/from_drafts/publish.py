"""Publishes drafts as one commit."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from reader_service.changes.places import listed_note, real_path
from reader_service.changes.plan import Plan, plan_changes
from reader_service.database.connection import Database
from reader_service.drafts import rows as draft_rows
from reader_service.drafts.model import Draft, Upload
from reader_service.drafts.uploads import read as read_upload
from reader_service.errors import ServiceError
from reader_service.identity.accounts import Accounts
from reader_service.publishing import work
from reader_service.publishing.from_drafts.mends import with_mends
from reader_service.publishing.from_drafts.source_check import SourceCheck
from reader_service.publishing.hidden_links import Written, as_if_missing
from reader_service.publishing.moves import Moves
from reader_service.publishing.publish import Unsound, publish_commit
from reader_service.publishing.redaction import selected_files, validation_failed
from reader_service.publishing.worker import Job
from reader_service.working_copy.commits import Person, write_commit
from reader_service.working_copy.conflicts import source_conflict
from reader_service.working_copy.journal import Cause
from site_builder.areas import Reader
from site_builder.diagnostics import Diagnostic
from site_builder.pipeline.snapshots import Made
from site_builder.source.model import Vault
from site_builder.workspace import Workspace


def publish_drafts(job: Job) -> None:
    asked, workspace = work.decode(job.operation.work), job.workspace
    check = SourceCheck(workspace, job.copy, asked.drafts, job.reader)
    if check.conflicts:
        raise source_conflict(check.conflicts)
    plan = plan_drafts(workspace, job.database, check, asked.drafts)
    plan = with_mends(workspace, check, plan, moves_of(asked.drafts), asked.mend_links)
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
            workspace,
            job.copy,
            check.head,
            commit,
            confirm_public=asked.confirm_public,
            cause=cause,
            accepted={path: data for path, data in check.accepted.items() if _replaces(plan, check, path)},
            database=job.database,
            moves=moves_of(asked.drafts),
            reader=job.reader,
            judge=partial(judged, check, asked.drafts, plan),
            public_entries=plan.public_entries,
        )
    except Unsound as unsound:
        shown = filter(check.permissions.reads, unsound.selected | check.typed)
        raise validation_failed(workspace, unsound.diagnostics, shown, reader=job.reader) from None


def plan_drafts(workspace: Workspace, database: Database, check: SourceCheck, drafts: Sequence[Draft]) -> Plan:
    _require_authors_may_write(database, check.vault, drafts)
    with database.read() as connection:
        uploads = [upload for user_id in _writers(drafts) for upload in draft_rows.uploads_of(connection, user_id)]
    permissions = check.permissions
    writable = (
        upload
        for upload in uploads
        if permissions.reader is None or permissions.reader.writes(check.vault.areas_at(upload.path))
    )
    readers = {upload: partial(_upload_data, database, upload) for upload in writable}
    try:
        return plan_changes(drafts, readers, check.vault, check.committed, workspace.cache_folder(), permissions.reads)
    except ServiceError as refusal:
        if refusal.code != "validation_failed":
            raise
        diagnostics = cast(list[Diagnostic], refusal.details["diagnostics"])
        shown = filter(permissions.reads, selected_files(check.vault) | check.typed)
        raise validation_failed(workspace, diagnostics, shown, reader=permissions.reader) from None


def judged(check: SourceCheck, drafts: Sequence[Draft], plan: Plan, vault: Vault, made: Made) -> Made:
    """`vault` has the plan's edits. The diagnostics are those that the publisher is held to."""
    in_workspace = vault.workspace_path
    written = {}
    for draft in (draft for draft in drafts if not draft.deletes):
        note = listed_note(check.vault, draft.path)
        old = note.pointed.path if note and note.pointed else in_workspace(draft.path)
        new = in_workspace(draft.renamed_to) if draft.renamed_to and not (note and note.pointed) else old
        # A successor begins with the text of the note that it replaces.
        former = in_workspace(draft.supersedes) if draft.supersedes else old
        written[new] = Written(plan.edits.get(real_path(vault, new)) or draft.data, former)
    brought = [in_workspace(upload.path) for upload in plan.uploads]
    diagnostics = as_if_missing(check.permissions, vault, made, written, brought)
    return replace(made, diagnostics=tuple(check.markers(drafts)) + diagnostics)


def moves_of(drafts: Sequence[Draft]) -> Moves:
    """A successor counts as one, since it takes the text of the note that it replaces."""
    moves = ((draft.renamed_to or draft.path, draft.supersedes or draft.path) for draft in drafts if not draft.deletes)
    return {new: old for new, old in moves if new != old}


def _require_authors_may_write(database: Database, vault: Vault, drafts: Sequence[Draft]) -> None:
    """An author's groups may have changed while the draft waited for review."""
    for draft in drafts if vault.areas else ():
        author = Accounts(database).with_id(draft.user_id)
        reader = Reader(frozenset(author.groups))
        areas = (area for path in draft.paths for area in vault.areas_at(path))
        if area := next((area for area in areas if not reader.writes([area])), None):
            message = (
                f'{author.name} may no longer write in the area "{area.name}". Return the draft of "{draft.path}".'
            )
            raise ServiceError("forbidden", message, path=draft.path, area=area.name, author=author.name)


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
    first = drafts[0]
    if len(drafts) > 1:
        return f"Publish {first.path} and {len(drafts) - 1:,} more"
    if first.deletes:
        return f"Delete {first.path}"
    return f"Rename {first.path} to {first.renamed_to}" if first.renamed_to else f"Publish {first.path}"
