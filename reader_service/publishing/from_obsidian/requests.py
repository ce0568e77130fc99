"""What the web asks of the working copy's edits: to list them, to settle a clash, and to publish some."""

from typing import Annotated, Literal
from uuid import UUID

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from reader_service.changes.edits import validation_failed as refused_for
from reader_service.changes.manifest_moves import PublicEntry
from reader_service.database.connection import Database
from reader_service.documents.scope import Scope
from reader_service.drafts.requests import Remark, Sha256
from reader_service.errors import ServiceError
from reader_service.identity.model import User
from reader_service.operations import rows as operations
from reader_service.operations.model import Operation
from reader_service.publishing.crossings import Crossing
from reader_service.publishing.from_obsidian.change import Change
from reader_service.publishing.from_obsidian.change_set import ChangeSet, find_change_set, new_markers
from reader_service.publishing.from_obsidian.decisions import Objection
from reader_service.publishing.from_obsidian.publish import default_message, publish_change_set
from reader_service.publishing.from_obsidian.settling import settle
from reader_service.publishing.from_obsidian.shown import ChangedFile, SeenFile, Shown
from reader_service.publishing.publish import Unsound
from reader_service.publishing.recovery import writing
from reader_service.publishing.redaction import redacted, validation_failed
from reader_service.publishing.worker import Job
from reader_service.working_copy.clone import find_copy, require_copy
from reader_service.working_copy.commits import Person
from reader_service.working_copy.conflicts import source_conflict
from reader_service.working_copy.contents import fingerprint
from reader_service.working_copy.journal import Cause
from reader_service.working_copy.unpublished import edits_of
from site_builder.diagnostics import Diagnostic, has_errors
from site_builder.source.names import nfc
from site_builder.workspace import Workspace

WORKING_COPY = "working_copy"
"""The operation's kind."""

_OBJECTIONS: dict[Objection, str] = {
    "edited": "which the web cannot change. Supersede it instead.",
    "deleted": "which the web cannot delete. Supersede it instead.",
    "no_successor": "and no published note supersedes it. Name one in superseded_by, and publish the two together.",
}


class ChosenFile(SeenFile, frozen=True):
    source_sha256: Sha256 | UnsetType | None = UNSET
    """That of its conflict. With it, a clean merge is published."""


class WorkingCopyChanges(Struct):
    files: list[ChangedFile]
    newly_public: list[str]
    """Also what leaves an area for more readers, and the files whose lines in the public manifest change."""
    crossings: list[Crossing]
    diagnostics: list[Diagnostic]
    public_entries: list[PublicEntry] | UnsetType = UNSET
    """The lines of the public manifest that change, if any."""
    stays_public: list[str] | UnsetType = UNSET
    """Those of `newly_public` that are public under their old names, if any."""


class PublishFiles(Struct, frozen=True):
    operation_id: UUID
    files: Annotated[list[ChosenFile], Meta(min_length=1)]
    message: Remark = ""
    confirm_public: list[str] | None = None


class Settlement(SeenFile, frozen=True):
    """Has either `markdown` or `side`."""

    source_sha256: Sha256 | None
    """That of the conflict."""
    markdown: Annotated[str, Meta(pattern=r"^[^\x00]*$")] | None = None
    side: Literal["ours", "theirs"] | None = None


class Settled(Struct):
    path: str
    """Of the file that holds the outcome."""
    is_changed: bool
    """It differs from the published version, so there is something to publish."""


class _Work(Struct, frozen=True):
    request: PublishFiles
    format: int = 1


def list_changes(workspace: Workspace, database: Database, scope: Scope) -> WorkingCopyChanges:
    copy = require_copy(find_copy(workspace))
    with workspace.locked(), writing(workspace, copy, database):
        change_set = find_change_set(workspace, copy, None, reader=scope.reader)
    shown, exposure = Shown(workspace, copy, change_set), change_set.exposure
    diagnostics = redacted(workspace, shown.diagnostics(), change_set.selected, reader=scope.reader)
    entries, renamed = list(exposure.public_entries) or UNSET, list(exposure.stays_public) or UNSET
    return WorkingCopyChanges(shown.files(), exposure.paths, exposure.crossings, diagnostics, entries, renamed)


def settle_clash(workspace: Workspace, database: Database, scope: Scope, asked: Settlement) -> Settled:
    """Changes the file in the working copy, and publishes nothing."""
    if (asked.markdown is None) == (asked.side is None):
        raise ServiceError("invalid", "Give either markdown or side.")
    if len((asked.markdown or "").encode()) > (limit := workspace.config.limits.note_bytes):
        raise ServiceError("too_large", f"A note may have {limit:,} bytes.", limit=limit)
    copy, path = require_copy(find_copy(workspace)), nfc(asked.path)
    with workspace.locked(), writing(workspace, copy, database):
        # An attachment is among the changes only with the notes that use it.
        change_set = find_change_set(workspace, copy, None, reader=scope.reader)
        require_as_seen(change_set, {path: asked.sha256})
        shown = Shown(workspace, copy, change_set)
        change = next((change for change in change_set.rows if change.edit.path == path), None)
        if change is None or (conflict := shown.conflict(change)) is None:
            raise ServiceError("source_conflict", f'"{path}" has no conflict now. List the changes again.', path=path)
        if conflict.source_sha256 != asked.source_sha256:
            raise source_conflict([conflict])
        if not settle(copy, change, _outcome(shown, change, asked)):
            raise _saved_again(path)
        left = edits_of(copy, change_set.head, [(change.moved_to or change.edit).name])
    return Settled(change.path, bool(left))


def _outcome(shown: Shown, change: Change, asked: Settlement) -> str | bytes | None:
    if asked.markdown is None:
        return change.edit.data if asked.side == "ours" else change.origin.committed
    if change.is_binary or not shown.is_whole(change):
        message = f'"{change.edit.path}" cannot be merged as text. Take one side.'
        raise ServiceError("invalid", message, path=change.edit.path)
    if markers := new_markers(shown.change_set.vault, change, asked.markdown):
        raise refused_for(*markers)
    return asked.markdown


def request_files(database: Database, publisher: User, request: PublishFiles) -> Operation:
    operation = operations.new(request.operation_id, publisher.id, WORKING_COPY, request)
    with database.write() as connection:
        return operations.add_once(connection, operation, msgspec.json.encode(_Work(request)))


def publish_files(job: Job) -> None:
    request = msgspec.json.decode(job.operation.work or b"", type=_Work).request
    seen = {nfc(file.path): file.sha256 for file in request.files}
    change_set = find_change_set(job.workspace, job.copy, seen, reader=job.reader)
    shown = Shown(job.workspace, job.copy, change_set)
    require_as_seen(change_set, seen)
    _require_no_objection(shown)
    merges = {(nfc(file.path), file.source_sha256) for file in request.files}
    conflicts = filter(None, map(shown.conflict, change_set.rows))
    if unsettled := [each for each in conflicts if not (each.clean and (each.path, each.source_sha256) in merges)]:
        raise source_conflict(unsettled)
    if has_errors(change_set.diagnostics):
        raise validation_failed(job.workspace, shown.diagnostics(), change_set.selected, reader=job.reader)
    name, message = job.publisher.name, request.message.strip() or default_message(change_set.rows)
    cause = Cause(WORKING_COPY, name, message, (name,), job.operation.id)
    confirmed = [nfc(path) for path in request.confirm_public or ()]
    author = Person.of(job.publisher)
    try:
        publish_change_set(job.workspace, job.copy, change_set, author, cause, confirmed, job.database)
    except Unsound as unsound:
        raise validation_failed(job.workspace, unsound.diagnostics, unsound.selected, reader=job.reader) from None


def require_as_seen(change_set: ChangeSet, seen: dict[str, str | None]) -> None:
    current = {edit.path: fingerprint(edit.data) for edit in change_set.changes}
    for path, sha256 in seen.items():
        if change_set.permissions.reads(path) or change_set.permissions.is_in_hidden_area(path):
            change_set.permissions.require_writable(path)
        if path not in current:  # The same answer for an unlisted file and a missing one.
            message = f'"{path}" is not among the changes that the web can publish. List them again.'
            raise ServiceError("invalid", message, path=path)
        if current[path] != sha256:
            raise _saved_again(path)
    for change in change_set.rows:
        if change.former and change.former.path in seen and change.path not in seen:
            message = f'"{change.former.path}" was renamed, not deleted. Choose "{change.path}" too.'
            raise ServiceError("source_conflict", message, path=change.former.path)


def _saved_again(path: str) -> ServiceError:
    message = f'"{path}" was saved again since it was listed. List the changes again.'
    return ServiceError("source_conflict", message, path=path)


def _require_no_objection(shown: Shown) -> None:
    for change in shown.change_set.rows:
        if objection := shown.objection(change):
            path = shown.change_set.notes[change.origin.path].path
            message = f'"{path}" is a decision in force, {_OBJECTIONS[objection]}'
            raise ServiceError("decision_in_force", message, path=path)
