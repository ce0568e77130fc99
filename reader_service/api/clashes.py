"""Reading and settling a clash with upstream."""

from collections.abc import Iterator
from typing import Annotated, Any

import anyio
from litestar import Response, Router, get, post
from litestar.params import FromQuery, JSONBody, QueryParameter

from reader_service.api.operations import PUBLISH_REFUSALS, STILL_PENDING, answer
from reader_service.api.parameters import note_body_bytes
from reader_service.database.connection import Database
from reader_service.documents.addresses import API
from reader_service.documents.library import Library
from reader_service.drafts.originals import Originals
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.downloads import file_response
from reader_service.http.gate import scope_of
from reader_service.http.openapi import refusing
from reader_service.operations.answers import OperationRecord
from reader_service.publishing.worker import Worker
from reader_service.sync.clashes import Clashes, WholeClash, no_such_clash
from reader_service.sync.settle import Settlement, request_settlement
from reader_service.sync.tree_merge import Side
from reader_service.working_copy.clone import find_copy, require_copy
from site_builder.media import media_type
from site_builder.snapshot.model import Attachment, sha256
from site_builder.source.names import nfc
from site_builder.workspace import Workspace

_Path = Annotated[str, QueryParameter(max_length=4096, description="From the workspace, as the sync status lists it.")]


def clash_routes(workspace: Workspace, database: Database, library: Library, worker: Worker) -> Router:
    def clashes_for(request: AnyRequest) -> Clashes:
        require_copy(find_copy(workspace))
        if (clashes := Clashes.find(workspace, scope_of(request).reader)) is None:
            raise no_such_clash()
        return clashes

    @get(
        "/sync/clash",
        opt=Access.PUBLISH.rule | refusing("not_found", "decision_in_force"),
        sync_to_thread=True,
        summary="Both sides of a clash with upstream",
    )
    def read_clash(request: AnyRequest, path: _Path) -> WholeClash:
        clashes = clashes_for(request)
        return clashes.whole(clashes.to_settle(nfc(path)))

    @get(
        "/sync/clash/file",
        opt=Access.PUBLISH.rule | refusing("not_found", "decision_in_force"),
        sync_to_thread=True,
        summary="One side of a clash with upstream, as a file",
    )
    def read_side(request: AnyRequest, path: _Path, side: FromQuery[Side]) -> Response[Any]:
        clashes = clashes_for(request)
        name, data = clashes.data(clashes.to_settle(nfc(path)), side)

        def read(part: range | None) -> Iterator[bytes]:
            yield data[part.start : part.stop] if part else data

        file = Attachment(path=name, sha256=sha256(data), size=len(data), media_type=media_type(name))
        return file_response(request, file, read, {})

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

    return Router(API, route_handlers=[read_clash, read_side, settle], tags=["Syncing"])
