"""The working copy's edits as the web sees them, and the operation that publishes them."""

from dataclasses import replace
from typing import Annotated
from uuid import UUID

import msgspec
from msgspec import Meta, Struct

from reader_service.database.connection import Database
from reader_service.documents.differences import Hunk, differences
from reader_service.documents.scope import Scope
from reader_service.drafts.requests import Remark, Sha256
from reader_service.drafts.rules import is_decision_in_force
from reader_service.errors import ServiceError
from reader_service.identity.model import User
from reader_service.operations import rows as operations
from reader_service.operations.model import Operation
from reader_service.publishing.crossings import Crossing
from reader_service.publishing.from_obsidian.change_set import ChangeSet, find_change_set
from reader_service.publishing.from_obsidian.publish import (
    Action,
    action_of,
    conflict_of,
    default_message,
    publish_change_set,
)
from reader_service.publishing.from_obsidian.query_files import with_types_of
from reader_service.publishing.from_obsidian.writable import internal_manifest, with_readable_entries
from reader_service.publishing.publish import Unsound
from reader_service.publishing.recovery import writing
from reader_service.publishing.redaction import redacted, validation_failed
from reader_service.publishing.worker import Job
from reader_service.working_copy.clone import WorkingCopy, find_copy, require_copy
from reader_service.working_copy.commits import Person
from reader_service.working_copy.conflicts import Conflict, source_conflict
from reader_service.working_copy.contents import fingerprint
from reader_service.working_copy.journal import Cause
from reader_service.working_copy.unpublished import Edit
from site_builder.diagnostics import Diagnostic, Refused, has_errors
from site_builder.source.encoding import decode
from site_builder.source.names import nfc
from site_builder.workspace import Workspace

WORKING_COPY = "working_copy"
"""The operation's kind."""


class SeenFile(Struct, frozen=True):
    path: Annotated[str, Meta(min_length=1, description="From the workspace.")]
    sha256: Sha256 | None
    """Null if the file was deleted."""


class ChangedFile(SeenFile, frozen=True):
    action: Action
    hunks: list[Hunk]
    """From the version that the edit began from. Empty unless the file is text."""
    conflict: Conflict | None


class WorkingCopyChanges(Struct):
    files: list[ChangedFile]
    newly_public: list[str]
    """Also what leaves an area for more readers."""
    crossings: list[Crossing]
    diagnostics: list[Diagnostic]


class PublishFiles(Struct, frozen=True):
    operation_id: UUID
    files: Annotated[list[SeenFile], Meta(min_length=1)]
    message: Remark = ""
    confirm_public: list[str] | None = None


class _Work(Struct, frozen=True):
    request: PublishFiles
    format: int = 1


def list_changes(workspace: Workspace, database: Database, scope: Scope) -> WorkingCopyChanges:
    copy = require_copy(find_copy(workspace))
    with workspace.locked(), writing(workspace, copy, database):
        change_set = find_change_set(workspace, copy, None, reader=scope.reader)
    files = [_changed(copy, change_set, edit) for edit in change_set.changes]
    diagnostics = redacted(workspace, _without_hidden_text(change_set), change_set.selected, reader=scope.reader)
    return WorkingCopyChanges(files, change_set.exposure.paths, change_set.exposure.crossings, diagnostics)


def request_files(database: Database, publisher: User, request: PublishFiles) -> Operation:
    operation = operations.new(request.operation_id, publisher.id, WORKING_COPY, request)
    with database.write() as connection:
        if first := operations.earlier(connection, operation):
            return first
        operations.add(connection, operation, msgspec.json.encode(_Work(request)))
    return operation


def publish_files(job: Job) -> None:
    request = msgspec.json.decode(job.operation.work or b"", type=_Work).request
    seen = {nfc(file.path): file.sha256 for file in request.files}
    change_set = find_change_set(job.workspace, job.copy, seen, reader=job.reader)
    _require_as_seen(change_set, seen)
    _require_no_decision(change_set)
    if conflicts := [conflict_of(job.copy, _shown(change_set, edit)) for edit in change_set.changes if edit.is_stale]:
        raise source_conflict(conflicts)
    if has_errors(change_set.diagnostics):
        raise validation_failed(job.workspace, _without_hidden_text(change_set), change_set.selected, reader=job.reader)
    name, message = job.publisher.name, request.message.strip() or default_message(change_set.changes)
    cause = Cause(WORKING_COPY, name, message, (name,), job.operation.id)
    confirmed = [nfc(path) for path in request.confirm_public or ()]
    author = Person.of(job.publisher)
    try:
        publish_change_set(job.workspace, job.copy, change_set, author, cause, confirmed, job.database)
    except Unsound as unsound:
        raise validation_failed(job.workspace, unsound.diagnostics, unsound.selected, reader=job.reader) from None


def _shown(change_set: ChangeSet, edit: Edit) -> Edit:
    """A note that the edit takes from readers, as by a veto, shows as deleted: its new text is not for them."""
    if edit.path == change_set.types_file:
        return with_types_of(edit, change_set.property_names)
    if change_set.permissions.is_narrowed and edit.path == internal_manifest(change_set.permissions):
        return with_readable_entries(change_set.permissions, edit)
    was_shown = edit.path in change_set.notes or edit.path in change_set.snippets
    is_withdrawn = was_shown and edit.path not in change_set.selected
    return replace(edit, data=None) if is_withdrawn else edit


def _without_hidden_text(change_set: ChangeSet) -> list[Diagnostic]:
    """The message about a note that cannot be read may quote it."""
    hidden = change_set.notes.keys() - change_set.selected
    message = "This note cannot be published as it is. `pressmark publish --dry-run` says why."
    return [
        msgspec.structs.replace(found, message=message) if found.path in hidden else found
        for found in change_set.diagnostics
    ]


def _changed(copy: WorkingCopy, change_set: ChangeSet, edit: Edit) -> ChangedFile:
    shown = _shown(change_set, edit)
    try:
        old, new = (decode(data or b"").text for data in (shown.base, shown.data))
    except Refused:
        old = new = ""
    conflict = conflict_of(copy, shown) if edit.is_stale else None
    return ChangedFile(edit.path, fingerprint(edit.data), action_of(edit), differences(old, new), conflict)


def _require_as_seen(change_set: ChangeSet, seen: dict[str, str | None]) -> None:
    current = {edit.path: fingerprint(edit.data) for edit in change_set.changes}
    for path, sha256 in seen.items():
        if change_set.permissions.reads(path) or change_set.permissions.is_in_hidden_area(path):
            change_set.permissions.require_writable(path)
        if path not in current:  # The same answer for an unlisted file and a missing one.
            message = f'"{path}" is not among the changes that the web can publish. List them again.'
            raise ServiceError("invalid", message, path=path)
        if current[path] != sha256:
            message = f'"{path}" was saved again since it was listed. List the changes again.'
            raise ServiceError("source_conflict", message, path=path)


def _require_no_decision(change_set: ChangeSet) -> None:
    for edit in change_set.changes:
        note = change_set.notes.get(edit.path)
        if note and is_decision_in_force(note.properties.type, note.properties.status):
            message = f'"{note.path}" is a decision in force, which the web cannot change. Supersede it instead.'
            raise ServiceError("decision_in_force", message, path=note.path)
