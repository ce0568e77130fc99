"""Syncs in the service's background, at `[sync] interval`."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from reader_service.publishing.sync import sync
from reader_service.publishing.sync_status import read_status, sync_lock
from site_builder.failures import explain
from site_builder.source.config import seconds
from site_builder.workspace import Workspace

_SHUTDOWN_SECONDS = 3
"""A sync that takes longer is cut off, which is as safe as a kill."""
_log = logging.getLogger(__name__)


@contextmanager
def syncing_at_interval(workspace: Workspace) -> Iterator[None]:
    interval, stopped = seconds(workspace.config.sync.interval), threading.Event()

    def run() -> None:
        wait = 0.0
        while interval and not stopped.wait(wait):
            try:
                wait = sync_if_due(workspace, interval)
            except Exception as problem:  # No fault may end the schedule. Messages can quote a note, so none is logged.
                _log.warning("sync failed: %s", ", ".join(sorted({found.code for found in explain(problem)})))
                wait = interval

    thread = threading.Thread(target=run, name="sync", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join(_SHUTDOWN_SECONDS)


def sync_if_due(workspace: Workspace, interval: float) -> float:
    """Gives the seconds until the next. A sync by any process counts, so several servers do not multiply them."""
    with sync_lock(workspace):
        since = time.time() - (read_status(workspace).finished_at or 0)
        if 0 <= since < interval:
            return interval - since
        sync(workspace)
    return interval
