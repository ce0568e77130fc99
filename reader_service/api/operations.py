"""Reading an operation, and the answer of a route that has started one."""

from typing import Annotated

from litestar import Response, Router, get
from litestar.openapi import ResponseSpec
from litestar.params import PathParameter

from reader_service.database.connection import Database
from reader_service.documents.addresses import API
from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.drafts.originals import Originals
from reader_service.errors import Code, ServiceError
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.operations.answers import OperationRecord, Reads, as_readable, outcome, own
from reader_service.operations.model import Operation
from reader_service.operations.signal import Signal
from site_builder.source.config import Config

STILL_PENDING = {202: ResponseSpec(OperationRecord, description="It goes on. Read the operation for its end.")}
PUBLISH_REFUSALS: tuple[Code, ...] = (
    "not_found",
    "operation_reused",
    "source_conflict",
    "exposure_unconfirmed",
    "decision_in_force",
    "publishing_held",
    "validation_failed",
)

OperationId = Annotated[str, PathParameter(description="The `operation_id` that was sent.")]


def operation_routes(database: Database, library: Library, config: Config) -> Router:
    @get("/operations/{operation_id:str}", opt=Access.SIGNED_IN.rule, sync_to_thread=True, summary="Read an operation")
    def read_operation(request: AnyRequest, operation_id: OperationId) -> OperationRecord:
        visitor = visitor_of(request)
        if not (visitor.may("write") or visitor.may("publish")):
            raise ServiceError("forbidden", "This needs the write grant or the publish grant.", grant="write")
        reads = Originals(library, Scope.of(visitor.user.reader), config).may_name
        return OperationRecord.of(as_readable(own(database, visitor.user.id, operation_id.lower()), reads))

    return Router(API, route_handlers=[read_operation], tags=["Publishing"])


async def answer(
    database: Database, operation: Operation, settled: Signal, reads: Reads = lambda _: True
) -> Response[OperationRecord]:
    """For a route that has stored a pending operation."""
    record = await outcome(database, operation, settled, reads)
    return Response(record, status_code=202 if record.state == "pending" else 200)
