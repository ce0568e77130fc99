"""Whoever writes to the working copy first finishes what the last writer left."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext

from reader_service.database.connection import Database
from reader_service.database.migrate import open_database
from reader_service.operations.attempts import GaveUp, attempt
from reader_service.publishing.publish import resume
from reader_service.working_copy import journal
from reader_service.working_copy.clone import WorkingCopy, find_copy
from reader_service.working_copy.unpublished import forget_settled_bases
from site_builder.progress import Progress, silent
from site_builder.workspace import Workspace

_UNFINISHED = "Its commit and all drafts are kept. Nothing else is published until an operator runs `pressmark sync`."


@contextmanager
def writing(
    workspace: Workspace, copy: WorkingCopy, database: Database | None = None, progress: Progress = silent
) -> Iterator[None]:
    """Enter this before reading HEAD or the files. The caller holds the workspace lock."""
    with copy.writing():
        if pending := journal.read(copy):
            # Under the operation's id, the attempt that left the journal counts too.
            with (
                attempt(workspace, pending.cause.operation_id or pending.id, GaveUp("a publish", _UNFINISHED)),
                nullcontext(database) if database else closing(open_database(workspace)) as opened,
            ):
                resume(workspace, copy, opened, progress)
        forget_settled_bases(copy)
        yield


def recover(workspace: Workspace, on_wait: Callable[[], None] = lambda: None) -> None:
    """Takes the lock only if there is something to finish."""
    if (copy := find_copy(workspace)) and copy.has_unfinished_publish():
        with workspace.locked(on_wait), writing(workspace, copy):
            pass
