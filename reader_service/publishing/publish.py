"""Makes a commit what readers see. A failure before the ref moves leaves no trace; after it, the publish is resumed."""

import uuid
from collections.abc import Callable, Collection, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from reader_service.changes.manifest_moves import PublicEntry
from reader_service.database.connection import Database
from reader_service.database.migrate import open_database
from reader_service.operations.attempts import GaveUp, attempt
from reader_service.publishing import audit, work
from reader_service.publishing.audit_entries import entry_of
from reader_service.publishing.builds import build
from reader_service.publishing.crossings import Crossing
from reader_service.publishing.exposure import exposure_of, require_confirmed
from reader_service.publishing.following import following
from reader_service.publishing.moves import Moves
from reader_service.publishing.redaction import selected_files
from reader_service.working_copy import journal
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.commits import Edits, keep
from reader_service.working_copy.files import follow
from reader_service.working_copy.journal import Cause, JournalEntry
from site_builder.areas import Reader
from site_builder.building.signals import uninterrupted
from site_builder.diagnostics import Diagnostic, Refused, error, has_errors
from site_builder.pipeline.snapshots import Made, make_snapshots
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.names import short
from site_builder.snapshot.records import Pointer
from site_builder.snapshot.reopening import SoundRecords
from site_builder.snapshot.search.indexes import Indexes
from site_builder.source.model import Vault
from site_builder.workspace import Workspace

_SYNC = Cause("sync")

Judge = Callable[[Vault, Made], Made]
"""Gives a build with the diagnostics that its publisher is held to."""


@dataclass(frozen=True)
class Outcome:
    snapshot: Snapshot
    """The internal one, which is now served."""
    commit: str
    changed: bool
    """False if readers had these snapshots already."""
    warnings: tuple[Diagnostic, ...]
    crossings: list[Crossing]


class Built(NamedTuple):
    commit: str
    vault: Vault
    made: Made


class Unsound(Refused):
    """The commit does not validate. `selected` are the workspace paths that readers would have had."""

    def __init__(self, diagnostics: tuple[Diagnostic, ...], selected: frozenset[str]) -> None:
        super().__init__(*diagnostics)
        self.selected = selected


def is_held(workspace: Workspace) -> bool:
    published = workspace.publications().current()
    return published is not None and published.held


def require_not_held(workspace: Workspace) -> None:
    published = workspace.publications().current()
    if published and published.held:
        message = f"Readers were rolled back to {short(published.internal)}. Run `pressmark snapshot release` first."
        raise Refused(error("publishing_held", message))


def build_ahead(workspace: Workspace, copy: WorkingCopy, commit: str, progress: Progress) -> Built | None:
    """Needs no lock. Gives None if the commit is refused; `publish_commit` reports why."""
    try:
        return Built(commit, *_build(workspace, copy, commit, progress))
    except Refused:
        return None


def warm_cache(workspace: Workspace, copy: WorkingCopy) -> None:
    """Builds HEAD only to fill the memory cache, so that the first publish is as quick as later ones."""
    with suppress(Refused):
        head = copy.head()
        with attempt(workspace, f"warm-{head}", GaveUp("a build", "The cache stays cold.")):
            make_snapshots(copy.read_vault(head, workspace.config), workspace.cache_folder())


def publish_commit(
    workspace: Workspace,
    copy: WorkingCopy,
    old: str,
    new: str,
    progress: Progress = silent,
    *,
    confirm_public: Collection[str] | None = None,
    cause: Cause = _SYNC,
    accepted: Edits | None = None,
    database: Database | None = None,
    built: Built | None = None,
    moves: Moves | None = None,
    reader: Reader | None = None,
    judge: Judge | None = None,
    public_entries: Sequence[PublicEntry] = (),
) -> Outcome:
    """Moves the working copy from `old` to `new`, adds to the audit trail, and finishes the cause's operation.

    The caller holds the workspace lock and is `recovery.writing`. With `confirm_public`, nothing else becomes public
    or leaves an area, and it must cover the `public_entries` that `new` changes. `moves` are between vault paths, and
    `reader` is the publisher, unless that is an operator.
    `accepted` are the working copy's edits that `new` holds or was merged from: git keeps them, and their files may
    be replaced. Any other edited file is left alone, and its base is remembered.
    """
    require_not_held(workspace)
    vault, made = (
        (built.vault, built.made)
        if built and built.commit == new
        else _build(workspace, copy, new, progress, reader, judge)
    )
    exposure = exposure_of(workspace, vault, made, moves, reader, public_entries)
    if confirm_public is not None:
        require_confirmed(exposure, confirm_public)
    before = workspace.publications().current()
    # A sync checks every object, which repairs a damaged store. Other publishes skip that, to be quick.
    trusted = None if cause.kind == _SYNC.kind else before
    _store(workspace, made, progress, trusted)
    _index(workspace, made, progress)
    snapshots = Pointer(made.public.id, made.internal.id)
    changed = not (before and before.serves(snapshots))
    if changed or old != new or accepted or cause.operation_id:
        seen = keep(copy, old, accepted, unless_in=new) if accepted else old
        pending = JournalEntry(
            id=str(uuid.uuid4()),
            old=old,
            new=new,
            seen=seen,
            snapshots=snapshots,
            made_public=exposure.opened,
            cause=cause,
            snapshot_before=before.newest.internal if before else "",
            commit_before=before.newest.commit if before else "",
        )
        copy.require_idle()
        with nullcontext(database) if database else closing(open_database(workspace)) as opened, uninterrupted():
            journal.write(copy, pending)
            journal.move_ref(copy, pending)
            _complete(workspace, copy, pending, opened)
    return Outcome(made.internal, new, changed, made.diagnostics, exposure.crossings)


def resume(workspace: Workspace, copy: WorkingCopy, database: Database, progress: Progress = silent) -> None:
    """Takes up the publish that a kill or a failure cut short, if there is one."""
    pending = journal.read(copy)
    if pending is None:
        return
    if not journal.has_moved(copy, pending):
        if is_held(workspace) or copy.head() != pending.old:
            journal.clear(copy)
            return
        journal.move_ref(copy, pending)  # Do not start over: the killed writer's git may still move the ref.
    if not is_held(workspace) and not _is_stored(workspace, pending.snapshots):
        # The commit was judged sound for its publisher, who may read no more than anyone does.
        _, made = _build(workspace, copy, pending.new, progress, Reader())
        _store(workspace, made, progress)
        pending = replace(pending, snapshots=Pointer(made.public.id, made.internal.id))
    _complete(workspace, copy, pending, database)


def _complete(workspace: Workspace, copy: WorkingCopy, pending: JournalEntry, database: Database) -> None:
    """Each step can be repeated."""
    follow(copy, pending.old, copy.head(), pending.seen)
    held = is_held(workspace)
    if not held:
        _point(workspace, pending)
    _record(workspace, copy, pending, database)
    if held:  # Only the pointer is left, and it waits for the release.
        journal.write(copy, replace(pending, old=pending.new, seen=pending.new))
    else:
        journal.clear(copy)


def _build(
    workspace: Workspace,
    copy: WorkingCopy,
    commit: str,
    progress: Progress,
    reader: Reader | None = None,
    judge: Judge | None = None,
) -> tuple[Vault, Made]:
    vault = copy.read_vault(commit, workspace.config)
    made = build(workspace, vault, reader, progress)
    made = judge(vault, made) if judge else made
    if has_errors(made.diagnostics):
        raise Unsound(made.diagnostics, selected_files(vault, made, reader))
    return vault, made


def _store(workspace: Workspace, made: Made, progress: Progress, trusted: Pointer | None = None) -> None:
    with workspace.store(checks_few=trusted is not None).writing() as writer:
        progress("Storing", 0, 2)
        writer.add(made.public, trusted.public if trusted else None)
        progress("Storing", 1, 2)
        writer.add(made.internal, trusted.internal if trusted else None)
    for snapshot in (made.public, made.internal):
        workspace.memory.latest(SoundRecords).note_built(snapshot)


def _is_stored(workspace: Workspace, snapshots: Pointer) -> bool:
    """`snapshot prune` removes what was never published."""
    try:
        for snapshot_id in (snapshots.public, snapshots.internal):
            workspace.store().open(snapshot_id)
    except Refused:
        return False
    return True


def _index(workspace: Workspace, made: Made, progress: Progress) -> None:
    Indexes(workspace.state / "cache").ensure(made.internal, progress)


def _point(workspace: Workspace, pending: JournalEntry) -> None:
    publications = workspace.publications()
    before = publications.current()
    if not (before and before.serves(pending.snapshots)):
        publications.publish(pending.snapshots, pending.new)


def _record(workspace: Workspace, copy: WorkingCopy, pending: JournalEntry, database: Database) -> None:
    cause, entry = pending.cause, entry_of(copy, pending, database)
    move_drafts = following(workspace, copy, database, pending)
    with database.write() as connection:
        is_repeated = audit.find(connection, pending.id) is not None
        audit.record(connection, pending.id, entry)
        if cause.operation_id:
            work.succeed(connection, cause.operation_id, pending.snapshots.internal, pending.new, cause.uploads)
        if not is_repeated:
            move_drafts(connection)
