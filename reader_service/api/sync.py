"""Starting a sync, and reading how the last one ended."""

from contextlib import suppress

import anyio
from litestar import Router, get, post

from reader_service.documents.addresses import API
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.sync.run import sync
from reader_service.sync.status import SyncStatus, status_for_publishers
from reader_service.working_copy.clone import find_copy, require_copy
from reader_service.working_copy.journal import Cause
from site_builder.diagnostics import Refused
from site_builder.workspace import Workspace


def sync_routes(workspace: Workspace) -> Router:
    # A sync waits for a lock, so only one request at a time may hold a thread for it.
    syncing = anyio.Semaphore(1)

    @get("/sync", opt=Access.PUBLISH.rule, sync_to_thread=True, summary="How the last sync ended")
    def sync_status(request: AnyRequest) -> SyncStatus:
        require_copy(find_copy(workspace))
        return status_for_publishers(workspace, scope_of(request).reader)

    @post("/sync", opt=Access.PUBLISH.rule, status_code=200, summary="Sync now, and tell how it ended")
    async def sync_now(request: AnyRequest) -> SyncStatus:
        cause = Cause("sync", visitor_of(request).user.name)
        async with syncing:
            require_copy(find_copy(workspace))
            with suppress(Refused):  # The status says why.
                await anyio.to_thread.run_sync(lambda: sync(workspace, cause=cause))
            return await anyio.to_thread.run_sync(status_for_publishers, workspace, scope_of(request).reader)

    return Router(API, route_handlers=[sync_status, sync_now], tags=["Syncing"])
