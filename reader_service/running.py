"""Whether a service runs on a state folder. Each holds a lock on a file of its own, which a kill releases."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from site_builder.diagnostics import Refused, error
from site_builder.workspace import Workspace

_FOLDER = "serving"


@contextmanager
def marked_as_running(workspace: Workspace) -> Iterator[None]:
    file = workspace.make_state() / _FOLDER / f"{os.getpid()}.lock"
    try:
        with FileLock(file):
            yield
    finally:
        file.unlink(missing_ok=True)


def require_stopped(workspace: Workspace) -> None:
    for file in (workspace.state / _FOLDER).glob("*.lock"):
        try:
            FileLock(file).acquire(blocking=False).lock.release()
        except Timeout:
            message = f"The service runs on this workspace, as process {file.stem}. Stop it and any replica first."
            raise Refused(error("service_running", message)) from None
