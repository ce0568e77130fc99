"""What a publish of some drafts would do."""

from collections.abc import Callable
from dataclasses import replace

from msgspec import UNSET

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.documents.view import View
from reader_service.drafts.deletions import has_own_words
from reader_service.drafts.model import Draft
from reader_service.drafts.originals import Originals
from reader_service.identity.model import Visitor
from reader_service.publishing.breaks.mending import mend_links
from reader_service.publishing.breaks.published import links_to_deleted
from reader_service.publishing.builds import build
from reader_service.publishing.crossings import Crossing, crossing
from reader_service.publishing.exposure import exposure_of
from reader_service.publishing.from_drafts.publish import judged, moves_of, plan_drafts
from reader_service.publishing.from_drafts.requests import Choices, chosen
from reader_service.publishing.from_drafts.source_check import SourceCheck
from reader_service.publishing.plans import FileChange, PlannedPage, PublishPlan, also_changed
from reader_service.publishing.publish import is_held
from reader_service.publishing.recovery import writing
from reader_service.publishing.redaction import redacted, selected_files
from reader_service.working_copy.clone import find_copy
from reader_service.working_copy.conflicts import Conflict
from site_builder.areas import Area
from site_builder.diagnostics import has_errors
from site_builder.source.vault import with_overlay
from site_builder.workspace import Workspace


def dry_run(
    workspace: Workspace, database: Database, library: Library, visitor: Visitor, scope: Scope, choices: Choices
) -> PublishPlan:
    originals = Originals(library, scope, workspace.config)
    with database.read() as connection:
        drafts = chosen(connection, visitor, originals, choices)
    if (copy := find_copy(workspace)) is None:
        return _partial_plan(library, scope, drafts)
    # Take the lock, because the files would look edited half-way through another publish.
    with workspace.locked(), writing(workspace, copy, database):
        check = SourceCheck(workspace, copy, drafts, scope.reader)
    held = is_held(workspace)
    if check.conflicts:
        conflicts = check.conflicts if visitor.may("publish") else _for_writer(library, scope, check, drafts)
        return PublishPlan(ready=False, held=held, conflicts=conflicts)
    plan, reads = plan_drafts(workspace, database, check, drafts), check.permissions.reads
    vault, moves = with_overlay(check.vault, plan.edits), moves_of(drafts)
    mending = mend_links(check.permissions, vault, moves, workspace.cache_folder(), choices.mend_links or False)
    if mending.edits:
        plan = replace(plan, edits=plan.edits | mending.edits)
        vault = with_overlay(check.vault, plan.edits)
    changes = [_change(path, check.committed(path), data) for path, data in sorted(plan.edits.items()) if reads(path)]
    made = judged(check, drafts, plan, vault, build(workspace, vault, scope.reader))
    exposure = exposure_of(workspace, vault, made, moves, scope.reader, plan.public_entries)
    shown = filter(reads, selected_files(vault, made, scope.reader) | check.typed)
    before, after = ({note.path for note in state.public.notes} for state in (check.vault, vault))
    return PublishPlan(
        ready=not held and not has_errors(made.diagnostics),
        held=held,
        files=[change for change in changes if change],
        pages=[_page(draft, before if draft.deletes else after, check.vault.areas_at) for draft in drafts],
        also_changes=also_changed(workspace, library, scope, made.internal),
        becomes_public=exposure.paths,
        stays_public=list(exposure.stays_public),
        crossings=exposure.crossings,
        public_entries=plan.public_entries,
        diagnostics=redacted(workspace, made.diagnostics, shown, reader=scope.reader),
        breaks=mending.breaks,
        mends=mending.mends,
        indirect_files=[change.path for change in changes if change and change.path not in check.typed],
        merged_hunks={d.path: check.hunks(d) for d, asked in zip(drafts, choices.drafts, strict=True) if asked.merged},
        kept_drafts=_kept(drafts),
        from_obsidian=[path for path, data in sorted(check.accepted.items()) if data and visitor.may("publish")],
    )


def _for_writer(library: Library, scope: Scope, check: SourceCheck, drafts: list[Draft]) -> list[Conflict]:
    """Only a publisher may read what the working copy holds beyond the published text."""
    documents = library.view(scope, library.published().newest.internal, history=True).documents
    by_path = {draft.path: draft for draft in drafts}

    def is_published(conflict: Conflict) -> bool:
        document = documents.get(conflict.path)
        has_own_base = conflict.base is None or by_path[conflict.path].base is not None
        return has_own_base and conflict.source_sha256 in (None, document and document.source_sha256)

    return [found if is_published(found) else check.one_sided(by_path[found.path]) for found in check.conflicts]


def _partial_plan(library: Library, scope: Scope, drafts: list[Draft]) -> PublishPlan:
    published = library.published()
    view = library.view(scope, published.newest.internal, history=True)
    public, held = {path for path, document in view.documents.items() if document.public}, published.held
    pages = [_page(draft, public, view.areas_at) for draft in drafts]
    deleted = {draft.path for draft in drafts if draft.deletes}
    return PublishPlan(
        ready=not held,
        held=held,
        partial=True,
        pages=pages,
        crossings=_crossings(view, drafts),
        breaks=links_to_deleted(view, deleted, {draft.path for draft in drafts}),
        kept_drafts=_kept(drafts),
    )


def _kept(drafts: list[Draft]) -> list[str]:
    return [draft.path for draft in drafts if draft.deletes and has_own_words(draft)]


def _crossings(view: View, drafts: list[Draft]) -> list[Crossing]:
    """Of the notes that move. Those of their attachments show only in the publish."""
    moves = ((new, old) for new, old in moves_of(drafts).items() if old in view.documents)
    found = (
        crossing(new, old, view.areas_at(old), view.areas_at(new), was_public=view.documents[old].public)
        for new, old in moves
    )
    return list(filter(None, found))


def _change(path: str, old: bytes | None, new: bytes | None) -> FileChange | None:
    if old == new:
        return None
    return FileChange(path, "added" if old is None else "deleted" if new is None else "changed")


def _page(draft: Draft, public: set[str], areas_at: Callable[[str], tuple[Area, ...]]) -> PlannedPage:
    path = draft.renamed_to or draft.path
    retired = draft.supersedes if draft.supersedes and draft.supersedes in public else UNSET
    return PlannedPage(path, path in public, [area.name for area in areas_at(path)] or UNSET, retired)
