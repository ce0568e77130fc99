from typing import Annotated

import anyio
from litestar import Response, Router, get, post
from litestar.params import JSONBody, QueryParameter

from reader_service.database.connection import Database
from reader_service.documents.addresses import API
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.openapi import refusing
from reader_service.operations.answers import OperationRecord
from reader_service.operations.routes import PUBLISH_REFUSALS, STILL_PENDING, answer
from reader_service.publishing import audit
from reader_service.publishing.dry_run import PublishPlan, dry_run
from reader_service.publishing.requests import Choices, Publish, request_publish
from reader_service.publishing.worker import Worker
from site_builder.workspace import Workspace

_BODY_BYTES = 1024 * 1024

Cursor = Annotated[int | None, QueryParameter(ge=0, lt=2**31, description="The `next_cursor` of the page before.")]
Limit = Annotated[int, QueryParameter(ge=1, le=200)]


def publish_routes(workspace: Workspace, database: Database, worker: Worker) -> Router:
    # Plans wait for the workspace lock, and must not use up the threads that serve readers.
    planning = anyio.Semaphore(1)

    @post(
        "/publish",
        opt=Access.PUBLISH.rule | refusing("draft_conflict", *PUBLISH_REFUSALS),
        status_code=200,
        responses=STILL_PENDING,
        request_max_body_size=_BODY_BYTES,
        summary="Publish drafts as one commit",
    )
    async def publish(request: AnyRequest, data: JSONBody[Publish]) -> Response[OperationRecord]:
        operation = await anyio.to_thread.run_sync(request_publish, database, visitor_of(request), data)
        worker.wake()
        return await answer(database, operation, worker.settled)

    @post(
        "/publish/plan",
        opt=Access.WRITE_OR_PUBLISH.rule
        | refusing("draft_conflict", "source_conflict", "decision_in_force", "validation_failed"),
        status_code=200,
        request_max_body_size=_BODY_BYTES,
        summary="What publishing drafts would do",
    )
    async def plan_publish(request: AnyRequest, data: JSONBody[Choices]) -> PublishPlan:
        async with planning:
            return await anyio.to_thread.run_sync(dry_run, workspace, database, visitor_of(request), data)

    @get("/audit", opt=Access.PUBLISH.rule, sync_to_thread=True, summary="Who published what")
    def read_audit(cursor: Cursor = None, limit: Limit = 50) -> audit.AuditPage:
        with database.read() as connection:
            return audit.page(connection, cursor, limit)

    return Router(API, route_handlers=[publish, plan_publish, read_audit], tags=["Publishing"])
