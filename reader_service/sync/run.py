"""Brings upstream's commits to readers, and the working copy's to upstream."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from reader_service.publishing.publish import Outcome, build_ahead, publish_commit, require_not_held
from reader_service.publishing.publisher import require_publisher
from reader_service.publishing.recovery import writing
from reader_service.sync.merge import merged
from reader_service.sync.push import push
from reader_service.sync.status import sync_lock, write_status
from reader_service.sync.upstream import Upstream, contains
from reader_service.working_copy.checkout import Checkout
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.journal import Cause
from site_builder.diagnostics import Refused
from site_builder.failures import explain
from site_builder.progress import Progress, silent
from site_builder.workspace import Workspace

_UNASKED = Cause("sync")


@dataclass(frozen=True, kw_only=True)
class Synced(Outcome):
    pushed: bool


def sync(
    workspace: Workspace,
    progress: Progress = silent,
    on_wait: Callable[[], None] = lambda: None,
    cause: Cause = _UNASKED,
) -> Synced:
    """Records its result as the sync status. The workspace lock is held only between the fetch and the push."""
    checkout = Checkout.of(workspace)
    require_publisher(workspace)
    with sync_lock(workspace, on_wait):
        try:
            synced = _sync(checkout, progress, on_wait, cause)
        except (Refused, OSError) as problem:
            with suppress(OSError):  # A full disk must not hide the cause.
                write_status(workspace, explain(problem))
            raise
        write_status(workspace, synced.warnings)
    return synced


def _sync(checkout: Checkout, progress: Progress, on_wait: Callable[[], None], cause: Cause) -> Synced:
    workspace = checkout.workspace
    require_not_held(workspace)
    before = workspace.publications().current()
    copy = _working_copy(checkout, progress, on_wait)
    uncommitted = [] if workspace.config.sync.remote else checkout.uncommitted()
    upstream = Upstream(checkout, copy.repository)
    progress("Fetching", 0, 1)
    theirs, head = upstream.fetch(), copy.head()
    # Most syncs bring nothing and must not hold up publishes. They still build, since the config may have changed.
    is_known = theirs is None or contains(copy.repository, head, theirs)
    built = build_ahead(workspace, copy, head, progress) if is_known else None
    with workspace.locked(on_wait), writing(workspace, copy, progress=progress):
        ours = copy.head()
        try:
            new = merged(copy, upstream, ours, theirs) if theirs else ours
            outcome = publish_commit(workspace, copy, ours, new, progress, cause=cause, built=built)
        except Refused as refusal:  # Also list uncommitted files: the fix may be in one.
            raise Refused(*refusal.diagnostics, *uncommitted) from refusal
        if theirs:
            upstream.follow(theirs)
    pushed = push(checkout, copy, outcome.commit)
    warnings = (*outcome.warnings, *uncommitted, *pushed.warnings)
    # With a remote, the first sync publishes the checkout's commit before it fetches.
    changed = outcome.changed or before is None
    return Synced(outcome.snapshot, outcome.commit, changed, warnings, outcome.crossings, pushed=pushed.sent)


def _working_copy(checkout: Checkout, progress: Progress, on_wait: Callable[[], None]) -> WorkingCopy:
    workspace, copy = checkout.workspace, WorkingCopy.find(checkout)
    if copy is None or not workspace.config.sync.remote:
        checkout.require_committed()
    if copy:
        return copy
    with workspace.locked(on_wait):
        copy = WorkingCopy.find(checkout) or WorkingCopy.clone(checkout)
        if workspace.config.sync.remote and workspace.publications().current() is None:
            # Readers get something even if the remote is down. If this commit is broken, the remote may have the fix.
            with writing(workspace, copy, progress=progress), suppress(Refused):
                publish_commit(workspace, copy, copy.head(), copy.head(), progress)
    return copy
