"""Brings the checkout's HEAD to readers."""

import shlex
from collections.abc import Callable
from dataclasses import replace

from reader_service.publishing.checkout import Checkout
from reader_service.publishing.publish import Outcome, publish_commit, require_not_held
from reader_service.publishing.working_copy import WorkingCopy
from site_builder.diagnostics import Refused, error
from site_builder.progress import Progress, silent
from site_builder.source.repository import find_root
from site_builder.workspace import Workspace


def sync(workspace: Workspace, progress: Progress = silent, on_wait: Callable[[], None] = lambda: None) -> Outcome:
    checkout = Checkout.of(workspace)
    with workspace.locked(on_wait):
        require_not_held(workspace)
        checkout.require_committed()
        uncommitted = checkout.uncommitted()
        progress("Fetching", 0, 1)
        copy = WorkingCopy.find(checkout) or WorkingCopy.clone(checkout)
        with copy.writing():
            old, new = copy.head(), copy.fetch(checkout)
            _require_no_own_commits(copy)
            try:
                outcome = publish_commit(workspace, copy, old, new, progress)
            except Refused as refusal:  # The mend may be made already, and only not committed.
                raise Refused(*refusal.diagnostics, *uncommitted) from refusal
    return replace(outcome, warnings=(*outcome.warnings, *uncommitted))


def recover(workspace: Workspace, progress: Progress = silent, on_wait: Callable[[], None] = lambda: None) -> None:
    """Finishes a publish that was killed after it had moved the working copy. Fetches nothing."""
    copy = WorkingCopy.find(Checkout.of(workspace)) if find_root(workspace.root) else None
    if copy is None or not copy.is_moving():
        return
    with workspace.locked(on_wait), copy.writing():
        if copy.is_moving():
            head = copy.head()
            publish_commit(workspace, copy, head, head, progress)


def _require_no_own_commits(copy: WorkingCopy) -> None:
    if copy.has_own_commits():
        pull = f"git pull {shlex.quote(str(copy.repository.root))} HEAD"
        message = f"The working copy has commits that your checkout lacks. Run `{pull}` in the checkout, then sync."
        raise Refused(error("diverged", message))
