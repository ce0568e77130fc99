"""What a client is told of an operation."""

import time
from collections.abc import Callable, Iterator

import anyio
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from reader_service.database.connection import Database
from reader_service.errors import ServiceError
from reader_service.operations import rows
from reader_service.operations.model import Failure, Operation, State
from reader_service.operations.signal import Signal

PATIENCE_SECONDS = 30.0
_POLL_SECONDS = 0.05
_NO_LONGER_SHOWN = Failure("not_found", "This was refused. The reason is about a document that is not there.", {})

Reads = Callable[[str], bool]
"""Whether the user may read a path now. It is a vault path or a workspace path."""


class OperationRecord(Struct, frozen=True):
    operation_id: str
    state: State
    snapshot_id: str | None
    revision: str | None
    """The commit. It and the snapshot are null, except for a publish that succeeded."""
    path: str | UnsetType = UNSET
    draft_revision: int | UnsetType = UNSET
    """With `path`, what a write to a draft gave."""
    error: Failure | UnsetType = UNSET

    @classmethod
    def of(cls, operation: Operation) -> "OperationRecord":
        result = operation.result or {}
        return cls(
            operation.id,
            operation.state,
            result.get("snapshot_id"),
            result.get("revision"),
            result.get("path", UNSET),
            result.get("draft_revision", UNSET),
            operation.failure or UNSET,
        )


def own(database: Database, user_id: str, operation_id: str) -> Operation:
    with database.read() as connection:
        operation = rows.find(connection, operation_id)
    if operation is None or operation.user_id != user_id:
        raise ServiceError("not_found", "You have sent no operation with this id, so nothing was done.")
    return operation


def as_readable(operation: Operation, reads: Reads) -> Operation:
    """A stored answer may name or quote a note that has been closed since."""
    if operation.failure and not all(map(reads, _paths_in(operation.failure.details))):
        return replace(operation, failure=_NO_LONGER_SHOWN)
    return operation if all(map(reads, _paths_in(operation.result))) else replace(operation, result=None)


def _paths_in(value: object, name: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _paths_in(item, key)
    elif isinstance(value, list):
        for item in value:
            yield from _paths_in(item, name)
    elif isinstance(value, str) and value and name in ("path", "paths", "former_path"):
        yield value


async def outcome(database: Database, operation: Operation, settled: Signal, reads: Reads) -> OperationRecord:
    """Waits a while for its end, and raises its failure. It asks the database, since any process may do the work."""
    is_repeated = operation.state != "pending"
    deadline = time.monotonic() + PATIENCE_SECONDS
    with settled.listening() as event:
        while await anyio.to_thread.run_sync(_is_pending, database, operation.id) and time.monotonic() < deadline:
            with anyio.move_on_after(_POLL_SECONDS):
                await event.wait()
            event.clear()
    operation = await anyio.to_thread.run_sync(own, database, operation.user_id, operation.id)
    if is_repeated:
        operation = await anyio.to_thread.run_sync(as_readable, operation, reads)
    if failure := operation.failure:
        raise ServiceError(failure.code, failure.message, **failure.details)
    return OperationRecord.of(operation)


def _is_pending(database: Database, operation_id: str) -> bool:
    with database.read() as connection:
        return operation_id in rows.pending_ids(connection)
