"""Reading and settling a clash with upstream."""

from typing import Annotated

import anyio
from litestar import Response, Router, get, post
from litestar.params import JSONBody, QueryParameter

from reader_service.api.operations import PUBLISH_REFUSALS, STILL_PENDING, answer
from reader_service.api.parameters import note_body_bytes
from reader_service.database.connection import Database
from reader_service.documents.addresses import API
from reader_service.documents.library import Library
from reader_service.drafts.originals import Originals
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.http.openapi import refusing
from reader_service.operations.answers import OperationRecord
from reader_service.publishing.worker import Worker
from reader_service.sync.clashes import Clashes, WholeClash, no_such_clash
from reader_service.sync.settle import Settlement, request_settlement
from reader_service.working_copy.clone import find_copy, require_copy
from site_builder.source.names import nfc
from site_builder.workspace import Workspace

_Path = Annotated[str, QueryParameter(max_length=4096, description="From the workspace, as the sync status lists it.")]


def clash_routes(workspace: Workspace, database: Database, library: Library, worker: Worker) -> Router:
    @get(
        "/sync/clash",
        opt=Access.PUBLISH.rule | refusing("not_found", "decision_in_force"),
        sync_to_thread=True,
        summary="Both sides of a clash with upstream",
    )
    def read_clash(request: AnyRequest, path: _Path) -> WholeClash:
        require_copy(find_copy(workspace))
        if (clashes := Clashes.find(workspace, scope_of(request).reader)) is None:
            raise no_such_clash()
        return clashes.whole(clashes.to_settle(nfc(path)))

    @post(
        "/sync/settle",
        opt=Access.PUBLISH.rule | refusing(*PUBLISH_REFUSALS),
        status_code=200,
        responses=STILL_PENDING,
        request_max_body_size=note_body_bytes(workspace.config.limits),
        summary="Settle a clash with upstream, and publish the result",
    )
    async def settle(request: AnyRequest, data: JSONBody[Settlement]) -> Response[OperationRecord]:
        operation = await anyio.to_thread.run_sync(request_settlement, database, visitor_of(request).user, data)
        worker.wake()
        originals = await anyio.to_thread.run_sync(Originals, library, scope_of(request), workspace.config)
        return await answer(database, operation, worker.settled, originals.may_name)

    return Router(API, route_handlers=[read_clash, settle], tags=["Syncing"])
