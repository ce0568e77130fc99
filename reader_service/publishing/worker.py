"""Carries out the pending operations, oldest first, whichever process recorded them."""

import errno
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass

from reader_service.allocator import return_freed_memory
from reader_service.database.connection import Database
from reader_service.errors import ServiceError
from reader_service.identity.accounts import Accounts
from reader_service.identity.model import User
from reader_service.operations import rows as operations
from reader_service.operations.attempts import GaveUp, attempt
from reader_service.operations.background import Background, log_failure
from reader_service.operations.model import Operation
from reader_service.operations.signal import Signal
from reader_service.publishing import work
from reader_service.publishing.publish import is_held, require_not_held, warm_cache
from reader_service.publishing.publisher import require_publisher
from reader_service.publishing.recovery import recover, writing
from reader_service.working_copy import journal
from reader_service.working_copy.clone import WorkingCopy, find_copy, require_copy
from site_builder.areas import Reader
from site_builder.diagnostics import Refused
from site_builder.workspace import Workspace

_IDLE_SECONDS = 1.0
_LOCKED_SECONDS = 0.05
_GIVEN_UP_SECONDS = 60.0
_ATTEMPTS = 3
"""How often a publish is tried when someone commits in the working copy during it."""


@dataclass(frozen=True)
class Job:
    workspace: Workspace
    copy: WorkingCopy
    database: Database
    operation: Operation
    publisher: User

    @property
    def reader(self) -> Reader:
        """With the publisher's groups as they are now."""
        return self.publisher.reader or Reader(is_guest=True)


Handler = Callable[[Job], None]
"""Runs under the workspace lock. It raises, or calls `publish_commit` with the operation's id in the cause."""


class _Locked(Exception):
    """Another writer has the workspace lock. The worker does not wait for it, so that it can always stop."""


class Worker:
    def __init__(self, workspace: Workspace, database: Database, handlers: Mapping[str, Handler]) -> None:
        """`handlers` are by the operation's kind."""
        self._workspace, self._database, self._handlers = workspace, database, handlers
        self._background = Background("publish", self._work, _IDLE_SECONDS)
        self._should_warm_cache = True
        self.settled = Signal()

    def wake(self) -> None:
        self._background.wake()

    def running(self) -> AbstractContextManager[None]:
        """Readers are served meanwhile, even while an interrupted publish is taken up."""
        return self._background.running()

    def _work(self) -> float:
        seconds = self._round()
        if self._should_warm_cache:
            self._should_warm_cache = False
            if copy := find_copy(self._workspace):
                warm_cache(self._workspace, copy)
                return_freed_memory(after_whole_build=True)
        return seconds

    def _round(self) -> float:
        with self._database.read() as connection:
            waiting = operations.pending_ids(connection)
        if waiting:
            require_publisher(self._workspace, self._database)  # Another host may have taken over.
        try:
            for operation_id in waiting:
                if not self._background.stopping:
                    with self._workspace.locked(_give_up):
                        self._settle(operation_id)
                    self.settled.send()
            if not is_held(self._workspace):
                recover(self._workspace, on_wait=_give_up)
        except _Locked:
            return _LOCKED_SECONDS
        except GaveUp as problem:
            log_failure("publish", problem)
            return _GIVEN_UP_SECONDS
        return _IDLE_SECONDS

    def _settle(self, operation_id: str) -> None:
        copy = find_copy(self._workspace)
        refusal = GaveUp("this publish", "Nothing was published or lost. Publish less at once, or tell an operator.")
        try:
            with (
                writing(self._workspace, require_copy(copy), self._database),
                attempt(self._workspace, operation_id, refusal),
            ):
                self._carry_out(require_copy(copy), operation_id)
        except Exception as problem:
            pending = journal.read(copy) if copy and not isinstance(problem, GaveUp) else None
            if pending and pending.cause.operation_id == operation_id:
                log_failure(f"operation {operation_id} will be resumed", problem)
                return
            with self._database.write() as connection:
                work.fail(connection, operation_id, as_refusal(problem, f"operation {operation_id}"))

    def _carry_out(self, copy: WorkingCopy, operation_id: str) -> None:
        with self._database.read() as connection:
            operation = operations.find(connection, operation_id)
        if operation is None or operation.state != "pending":
            return
        require_not_held(self._workspace)
        publisher = Accounts(self._database).with_id(operation.user_id)
        if publisher.disabled or not {"read", "publish"} <= set(publisher.grants):
            raise ServiceError("forbidden", "You lost the publish grant before this was carried out.", grant="publish")
        handle, job = self._handlers[operation.kind], Job(self._workspace, copy, self._database, operation, publisher)
        for _ in range(_ATTEMPTS - 1):
            with suppress(journal.HeadMoved):
                handle(job)
                return
        handle(job)


def as_refusal(problem: Exception, subject: str) -> ServiceError:
    """What git and the system say names paths of the server, so it goes to the log only."""
    if isinstance(problem, ServiceError):
        return problem
    first = problem.diagnostics[0] if isinstance(problem, Refused) else None
    if first and first.code == "publishing_held":
        return ServiceError("publishing_held", first.message)
    log_failure(subject, problem)
    if first and first.code in ("head_moved", "working_copy_busy", "gave_up"):
        return ServiceError("unavailable", first.message)
    if isinstance(problem, OSError) and problem.errno in (errno.ENOSPC, errno.EDQUOT):
        return ServiceError("unavailable", "The server's disk is full. Publish again when an operator has made room.")
    if isinstance(problem, Refused | OSError):
        return ServiceError("unavailable", "Nothing was published. An operator will find why in the log.")
    return ServiceError("internal_error", "This is a fault in Pressmark. Please report it with the operation's id.")


def _give_up() -> None:
    raise _Locked
