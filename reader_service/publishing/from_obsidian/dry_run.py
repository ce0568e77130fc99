"""What a publish of exactly some of the working copy's files would do."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import UNSET, Meta, Struct, field

from reader_service.changes.places import vault_path
from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.publishing.breaks.find import find_breaks
from reader_service.publishing.from_obsidian.change_set import ChangeSet, find_change_set
from reader_service.publishing.from_obsidian.requests import ChosenFile, require_as_seen
from reader_service.publishing.from_obsidian.shown import ChangedFile, Shown
from reader_service.publishing.plans import FileChange, PlannedPage, PublishPlan, also_changed
from reader_service.publishing.publish import is_held
from reader_service.publishing.recovery import writing
from reader_service.publishing.redaction import redacted
from reader_service.working_copy.clone import find_copy, require_copy
from site_builder.diagnostics import has_errors
from site_builder.source.names import nfc
from site_builder.workspace import Workspace


class ChosenFiles(Struct, frozen=True):
    files: Annotated[list[ChosenFile], Meta(min_length=1)]


class Need(Struct):
    path: str
    needs: list[str]


class FilesPlan(PublishPlan, kw_only=True):
    changes: list[ChangedFile] = field(default_factory=list)
    chosen: list[ChosenFile] = field(default_factory=list)
    """What to send as `files` to publish this plan."""
    unmet: list[Need] = field(default_factory=list)
    """Chosen changes that need others which were not chosen."""
    skipped: list[str] = field(default_factory=list)
    """Chosen files that stay behind, since nothing that goes out uses or lists them."""


def plan_files(
    workspace: Workspace, database: Database, library: Library, scope: Scope, asked: ChosenFiles
) -> FilesPlan:
    copy, seen = require_copy(find_copy(workspace)), {nfc(file.path): file.sha256 for file in asked.files}
    with workspace.locked(), writing(workspace, copy, database):
        whole = change_set = find_change_set(workspace, copy, None, reader=scope.reader)
        require_as_seen(whole, seen)
        if any(change.edit.path not in seen for change in whole.rows):
            change_set = find_change_set(workspace, copy, seen, reader=scope.reader)
    shown, held = Shown(workspace, copy, change_set), is_held(workspace)
    changes = [file for file in shown.files() if not file.renamed_to]
    if clashes := [file.conflict for file in changes if file.conflict and not file.conflict.clean]:
        return FilesPlan(ready=False, held=held, conflicts=clashes)
    going, exposure = {edit.path for edit in change_set.changes}, change_set.exposure
    listed = changes if change_set is whole else Shown(workspace, copy, whole).files()
    unmet = (Need(file.path, sorted(set(file.needs) - going)) for file in listed if file.path in going)
    is_sound = not has_errors(change_set.diagnostics) and not any(file.refusal for file in changes)
    return FilesPlan(
        ready=bool(changes) and is_sound and not held,
        held=held,
        files=list(_files(change_set)),
        pages=list(_pages(shown)),
        also_changes=also_changed(workspace, library, scope, change_set.made.internal),
        becomes_public=exposure.paths,
        stays_public=list(exposure.stays_public),
        crossings=exposure.crossings,
        diagnostics=redacted(workspace, shown.diagnostics(), change_set.selected, reader=scope.reader),
        public_entries=list(exposure.public_entries),
        breaks=find_breaks(change_set.permissions, change_set.vault, change_set.moves, workspace.cache_folder()),
        changes=changes,
        chosen=[ChosenFile(f.path, f.sha256, f.conflict.source_sha256 if f.conflict else UNSET) for f in changes],
        unmet=[need for need in unmet if need.needs],
        skipped=sorted(seen.keys() - going),
    )


def _files(change_set: ChangeSet) -> Iterator[FileChange]:
    new = {change.path for change in change_set.rows if change.action in ("added", "renamed")}
    for path, data in sorted(change_set.edits.items()):
        yield FileChange(path, "deleted" if data is None else "added" if path in new else "changed")


def _pages(shown: Shown) -> Iterator[PlannedPage]:
    vault, notes = shown.change_set.vault, shown.change_set.notes
    for change in shown.change_set.rows:
        note = notes.get(change.path)
        path = note.path if note else vault_path(vault, change.path)
        if path and (note or path in vault.internal.reasons):
            is_public = shown.was_public(change) if change.data is None else shown.is_public(change)
            yield PlannedPage(path, is_public, [area.name for area in vault.areas_at(path)] or UNSET)
