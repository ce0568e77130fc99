"""Publishing drafts, and the plan of what that would do."""

import anyio
from litestar import Response, Router, post
from litestar.params import JSONBody

from reader_service.api.operations import PUBLISH_REFUSALS, STILL_PENDING, answer
from reader_service.database.connection import Database
from reader_service.documents.addresses import API
from reader_service.documents.library import Library
from reader_service.drafts.originals import Originals
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.http.openapi import refusing
from reader_service.operations.answers import OperationRecord
from reader_service.publishing.from_drafts.dry_run import dry_run
from reader_service.publishing.from_drafts.requests import Choices, Publish, request_publish
from reader_service.publishing.plans import PublishPlan
from reader_service.publishing.worker import Worker
from site_builder.workspace import Workspace

_BODY_BYTES = 1024 * 1024


def publish_routes(workspace: Workspace, database: Database, library: Library, worker: Worker) -> Router:
    # A plan waits for the workspace lock, so only one request at a time may hold a thread for it.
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
        originals = await anyio.to_thread.run_sync(Originals, library, scope_of(request), workspace.config)
        operation = await anyio.to_thread.run_sync(request_publish, database, visitor_of(request), originals, data)
        worker.wake()
        return await answer(database, operation, worker.settled, originals.may_name)

    @post(
        "/publish/plan",
        opt=Access.WRITE_OR_PUBLISH.rule
        | refusing("not_found", "draft_conflict", "source_conflict", "decision_in_force", "validation_failed"),
        status_code=200,
        request_max_body_size=_BODY_BYTES,
        summary="What publishing drafts would do",
    )
    async def plan_publish(request: AnyRequest, data: JSONBody[Choices]) -> PublishPlan:
        async with planning:
            return await anyio.to_thread.run_sync(
                dry_run, workspace, database, library, visitor_of(request), scope_of(request), data
            )

    return Router(API, route_handlers=[publish, plan_publish], tags=["Publishing"])
