"""Counts how often a piece of work has ended with the process, so that no start repeats it for ever.

The counts are files, since only the host with the working copy does such work, and some of it has no operation.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from site_builder.diagnostics import Refused, error
from site_builder.workspace import Workspace

MOST_ATTEMPTS = 3
_FOLDER = "attempts"


class GaveUp(Refused):
    def __init__(self, subject: str, advice: str) -> None:
        cause = f"The server stopped during each of {MOST_ATTEMPTS} attempts at {subject}, perhaps for lack of memory."
        self.message = f"{cause} {advice}"
        super().__init__(error("gave_up", self.message))


@contextmanager
def attempt(workspace: Workspace, key: str, refusal: GaveUp) -> Iterator[None]:
    """The attempt is on disk before the block starts. Any end of the block, a failure too, clears the count."""
    file = workspace.make_state() / _FOLDER / key
    file.parent.mkdir(exist_ok=True)
    # One byte for each attempt: several processes can append without a lock.
    with file.open("ab", buffering=0) as count:
        if count.tell() >= MOST_ATTEMPTS:
            raise refusal
        count.write(b".")
        os.fsync(count.fileno())
    try:
        yield
    finally:
        file.unlink(missing_ok=True)


def forget_attempts(workspace: Workspace) -> None:
    """For an operator who asks for another try."""
    shutil.rmtree(workspace.state / _FOLDER, ignore_errors=True)
