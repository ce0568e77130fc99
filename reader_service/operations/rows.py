"""Operations in the database. The caller holds the transaction."""

import time
from typing import Any
from uuid import UUID

import msgspec
from msgspec.structs import asdict, replace
from sqlalchemy import Connection, Row, delete, insert, select, update

from reader_service.database.tables import operations
from reader_service.errors import ServiceError
from reader_service.operations.model import Failure, Operation
from site_builder.snapshot.model import canonical_json, sha256

PUBLISH = "publish"
_KEPT_SECONDS = 7 * 24 * 3600
"""How long the writes to drafts are remembered. Publishes are kept for good."""


def new(operation_id: UUID, user_id: str, kind: str, request: object) -> Operation:
    """Pending, and not stored yet."""
    return Operation(
        id=str(operation_id),
        user_id=user_id,
        kind=kind,
        request_sha256=sha256(canonical_json(request)),
        state="pending",
        created_at=time.time(),
    )


def find(connection: Connection, operation_id: str) -> Operation | None:
    row = connection.execute(select(operations).where(operations.c.id == operation_id)).first()
    return _operation(row) if row else None


def earlier(connection: Connection, operation: Operation) -> Operation | None:
    """The first sending of this same request, if there was one."""
    found = find(connection, operation.id)
    if found and any(
        getattr(found, name) != getattr(operation, name) for name in ("user_id", "kind", "request_sha256")
    ):
        raise ServiceError("operation_reused", "This operation_id was used for another request. Make a new one.")
    return found


def add(connection: Connection, operation: Operation, work: bytes | None = None) -> None:
    expired = (operations.c.kind != PUBLISH) & (operations.c.created_at < operation.created_at - _KEPT_SECONDS)
    connection.execute(delete(operations).where(expired))
    connection.execute(insert(operations).values(asdict(operation) | {"work": work}))


def add_once(connection: Connection, operation: Operation, work: bytes) -> Operation:
    """Gives the operation as it is stored: the first one, if this request was sent before."""
    if first := earlier(connection, operation):
        return first
    add(connection, operation, work)
    return operation


def set_work(connection: Connection, operation_id: str, work: bytes) -> None:
    connection.execute(update(operations).where(operations.c.id == operation_id).values(work=work))


def pending_ids(connection: Connection) -> list[str]:
    """Oldest first."""
    query = select(operations.c.id).where(operations.c.state == "pending").order_by(operations.c.created_at)
    return list(connection.scalars(query))


def succeed(connection: Connection, operation_id: str, result: object) -> None:
    _finish(connection, operation_id, state="succeeded", result=canonical_json(result).decode())


def fail(connection: Connection, operation_id: str, refusal: ServiceError) -> None:
    failure = Failure(refusal.code, refusal.message, refusal.details)
    _finish(connection, operation_id, state="failed", failure=canonical_json(failure).decode())


def _finish(connection: Connection, operation_id: str, **values: str) -> None:
    unfinished = (operations.c.id == operation_id) & (operations.c.state == "pending")
    connection.execute(update(operations).where(unfinished).values(work=None, finished_at=time.time(), **values))


def _operation(row: Row[*tuple[Any, ...]]) -> Operation:
    result = msgspec.json.decode(row.result) if row.result else None
    failure = msgspec.json.decode(row.failure, type=Failure) if row.failure else None
    return replace(Operation(**row._asdict()), result=result, failure=failure)
