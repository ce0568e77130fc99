"""Listing and publishing what Obsidian has changed in the working copy."""

import anyio
from litestar import Response, Router, get, post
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
from reader_service.publishing.from_obsidian.requests import (
    PublishFiles,
    WorkingCopyChanges,
    list_changes,
    request_files,
)
from reader_service.publishing.worker import Worker
from site_builder.workspace import Workspace

_BODY_BYTES = 8 * 1024 * 1024


def working_copy_routes(workspace: Workspace, database: Database, library: Library, worker: Worker) -> Router:
    # Listing waits for the workspace lock, so only one request at a time may hold a thread for it.
    listing = anyio.Semaphore(1)

    @get("/working-copy", opt=Access.PUBLISH.rule, summary="What was changed in the working copy")
    async def working_copy(request: AnyRequest) -> WorkingCopyChanges:
        async with listing:
            return await anyio.to_thread.run_sync(list_changes, workspace, database, scope_of(request))

    @post(
        "/working-copy/publish",
        opt=Access.PUBLISH.rule | refusing(*PUBLISH_REFUSALS),
        status_code=200,
        responses=STILL_PENDING,
        request_max_body_size=_BODY_BYTES,
        summary="Publish changes of the working copy",
    )
    async def publish_working_copy(request: AnyRequest, data: JSONBody[PublishFiles]) -> Response[OperationRecord]:
        operation = await anyio.to_thread.run_sync(request_files, database, visitor_of(request).user, data)
        worker.wake()
        originals = await anyio.to_thread.run_sync(Originals, library, scope_of(request), workspace.config)
        return await answer(database, operation, worker.settled, originals.may_name)

    return Router(API, route_handlers=[working_copy, publish_working_copy], tags=["Syncing"])
