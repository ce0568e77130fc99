"""Brings upstream's commits to readers, and the working copy's to upstream."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from reader_service.publishing.publish import Outcome, build_ahead, publish_commit, require_not_held
from reader_service.publishing.publisher import require_publisher
from reader_service.publishing.recovery import writing
from reader_service.sync.clashes import ClashSummary, kind_of
from reader_service.sync.merge import Merged, merged
from reader_service.sync.proposal import Proposal, look_at_proposal
from reader_service.sync.push import push
from reader_service.sync.status import clash_errors, sync_lock, write_status
from reader_service.sync.upstream import Upstream, contains
from reader_service.sync.waiting import forget_waiting
from reader_service.working_copy.checkout import Checkout
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.journal import Cause
from site_builder.diagnostics import Diagnostic, Refused
from site_builder.failures import explain
from site_builder.progress import Progress, silent
from site_builder.workspace import Workspace

_UNASKED = Cause("sync")


@dataclass(frozen=True, kw_only=True)
class Synced(Outcome):
    pushed: bool


class Clashing(Refused):
    """Clashes wait. Unlike after another refusal, readers have upstream's other changes."""

    def __init__(self, clashes: list[ClashSummary], outcome: Outcome, warnings: Iterable[Diagnostic]) -> None:
        super().__init__(*clash_errors(clashes), *outcome.warnings, *warnings)
        self.clashes, self.outcome = clashes, outcome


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
                clashes = problem.clashes if isinstance(problem, Clashing) else ()
                write_status(workspace, explain(problem), clashes, cause.publisher)
            raise
        write_status(workspace, synced.warnings, asked_by=cause.publisher)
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
    proposal = look_at_proposal(upstream, head, theirs) if theirs else Proposal()
    with workspace.locked(on_wait), writing(workspace, copy, progress=progress):
        ours = copy.head()
        try:
            new = merged(copy, upstream, ours, theirs, proposal) if theirs else Merged(ours)
            outcome = publish_commit(workspace, copy, ours, new.commit, progress, cause=cause, built=new.built or built)
        except Refused as refusal:  # Also list uncommitted files: the fix may be in one.
            raise Refused(*refusal.diagnostics, *uncommitted) from refusal
        if proposal.absorbed:
            copy.repository.run("update-ref", upstream.absorbed, proposal.absorbed)
        forget_waiting(upstream, but=new.commit if new.clashes else None)
        if new.clashes:
            waiting = [ClashSummary(copy.workspace_path(clash.name), kind_of(clash)) for clash in new.clashes]
            raise Clashing(waiting, outcome, uncommitted)
        if theirs:
            if proposal.absorbed:  # It holds words that were written here, which a force-push must not drop.
                copy.repository.run("update-ref", upstream.returned, theirs)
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
