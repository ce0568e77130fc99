"""Syncs in the service's background, at `[sync] interval`."""

import time
from contextlib import AbstractContextManager, nullcontext
from functools import partial

from reader_service.operations.attempts import GaveUp, attempt
from reader_service.operations.background import Background
from reader_service.sync.run import sync
from reader_service.sync.status import read_status, sync_lock, write_status
from site_builder.source.config import seconds
from site_builder.workspace import Workspace


def syncing_at_interval(workspace: Workspace) -> AbstractContextManager[None]:
    if interval := seconds(workspace.config.sync.interval):
        return Background("sync", partial(sync_if_due, workspace, interval), interval).running()
    return nullcontext()


def sync_if_due(workspace: Workspace, interval: float) -> float:
    """Gives the seconds until the next. A sync by any process counts, so several servers do not multiply them."""
    with sync_lock(workspace):
        status = read_status(workspace)
        since = time.time() - (status.finished_at or 0)
        if 0 <= since < interval:
            return interval - since
        refusal = GaveUp("a sync", "Syncs at the interval go on once one that is started by hand succeeds.")
        try:
            with attempt(workspace, f"sync-{status.succeeded_at}", refusal):
                sync(workspace)
        except GaveUp as problem:
            write_status(workspace, problem.diagnostics)
            raise
    return interval
