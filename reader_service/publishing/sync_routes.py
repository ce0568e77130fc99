from contextlib import suppress

import anyio
from litestar import Response, Router, get, post
from litestar.params import JSONBody

from reader_service.database.connection import Database
from reader_service.documents.addresses import API
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.openapi import refusing
from reader_service.operations.answers import OperationRecord
from reader_service.operations.routes import PUBLISH_REFUSALS, STILL_PENDING, answer
from reader_service.publishing.local_web import PublishFiles, WorkingCopyChanges, list_changes, request_files
from reader_service.publishing.moves import Cause
from reader_service.publishing.recovery import find_copy
from reader_service.publishing.sync import sync
from reader_service.publishing.sync_status import SyncStatus, read_status
from reader_service.publishing.worker import Worker, require_copy
from site_builder.diagnostics import Refused
from site_builder.workspace import Workspace

_BODY_BYTES = 8 * 1024 * 1024


def sync_routes(workspace: Workspace, database: Database, worker: Worker) -> Router:
    # Both wait for a lock, and must not use up the threads that serve readers.
    syncing, listing = anyio.Semaphore(1), anyio.Semaphore(1)

    @get("/sync", opt=Access.PUBLISH.rule, sync_to_thread=True, summary="How the last sync ended")
    def sync_status() -> SyncStatus:
        require_copy(find_copy(workspace))
        return read_status(workspace)

    @post("/sync", opt=Access.PUBLISH.rule, status_code=200, summary="Sync now, and tell how it ended")
    async def sync_now(request: AnyRequest) -> SyncStatus:
        cause = Cause("sync", visitor_of(request).user.name)
        async with syncing:
            require_copy(find_copy(workspace))
            with suppress(Refused):  # The status says why.
                await anyio.to_thread.run_sync(lambda: sync(workspace, cause=cause))
            return await anyio.to_thread.run_sync(read_status, workspace)

    @get("/working-copy", opt=Access.PUBLISH.rule, summary="What was changed in the working copy")
    async def working_copy() -> WorkingCopyChanges:
        async with listing:
            return await anyio.to_thread.run_sync(list_changes, workspace, database)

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
        return await answer(database, operation, worker.settled)

    return Router(API, route_handlers=[sync_status, sync_now, working_copy, publish_working_copy], tags=["Syncing"])
