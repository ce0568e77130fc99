"""Listing, settling and publishing what Obsidian has changed in the working copy."""

from collections.abc import Iterator
from typing import Annotated

import anyio
from litestar import Response, Router, get, post
from litestar.params import JSONBody, QueryParameter

from reader_service.api.operations import PUBLISH_REFUSALS, STILL_PENDING, answer
from reader_service.database.connection import Database
from reader_service.documents.addresses import API
from reader_service.documents.library import Library
from reader_service.drafts.originals import Originals
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.downloads import file_response
from reader_service.http.gate import scope_of
from reader_service.http.openapi import refusing
from reader_service.operations.answers import OperationRecord
from reader_service.publishing.from_obsidian.dry_run import ChosenFiles, FilesPlan, plan_files
from reader_service.publishing.from_obsidian.images import ListedImages
from reader_service.publishing.from_obsidian.requests import (
    PublishFiles,
    Settled,
    Settlement,
    WorkingCopyChanges,
    list_changes,
    request_files,
    settle_clash,
)
from reader_service.publishing.worker import Worker
from site_builder.media import media_type
from site_builder.snapshot.model import Attachment
from site_builder.source.names import nfc
from site_builder.workspace import Workspace

_BODY_BYTES = 8 * 1024 * 1024
_JSON_BYTES_PER_BYTE = 6

ImagePath = Annotated[str, QueryParameter(min_length=1, max_length=4096, description="From the workspace.")]
Digest = Annotated[str, QueryParameter(pattern="^[0-9a-f]{64}$", description="Of the picture, as it was listed.")]


def working_copy_routes(workspace: Workspace, database: Database, library: Library, worker: Worker) -> Router:
    # These wait for the workspace lock, so only one request at a time may hold a thread for it.
    listing = anyio.Semaphore(1)
    images = ListedImages(workspace, database)

    @get("/working-copy", opt=Access.PUBLISH.rule, summary="What was changed in the working copy")
    async def working_copy(request: AnyRequest) -> WorkingCopyChanges:
        async with listing:
            return await anyio.to_thread.run_sync(list_changes, workspace, database, scope_of(request))

    @get(
        "/working-copy/image",
        opt=Access.PUBLISH.rule | refusing("not_found"),
        media_type="*/*",
        summary="Read a picture among the changes, old or new",
    )
    async def read_image(request: AnyRequest, path: ImagePath, sha256: Digest) -> Response[bytes]:
        async with listing:
            data = await anyio.to_thread.run_sync(images.read, scope_of(request), nfc(path), sha256)

        def read(wanted: range | None) -> Iterator[bytes]:
            yield data[wanted.start : wanted.stop] if wanted else data

        return file_response(request, Attachment(path, sha256, len(data), media_type(path)), read, {})

    @post(
        "/working-copy/plan",
        opt=Access.PUBLISH.rule | refusing("not_found", "source_conflict", "validation_failed"),
        status_code=200,
        request_max_body_size=_BODY_BYTES,
        summary="What publishing changes of the working copy would do",
    )
    async def plan_working_copy(request: AnyRequest, data: JSONBody[ChosenFiles]) -> FilesPlan:
        async with listing:
            return await anyio.to_thread.run_sync(plan_files, workspace, database, library, scope_of(request), data)

    @post(
        "/working-copy/settle",
        opt=Access.PUBLISH.rule | refusing("not_found", "source_conflict", "validation_failed"),
        status_code=200,
        request_max_body_size=_JSON_BYTES_PER_BYTE * workspace.config.limits.note_bytes + 65536,
        summary="Settle a clash in a file of the working copy",
    )
    async def settle_working_copy(request: AnyRequest, data: JSONBody[Settlement]) -> Settled:
        async with listing:
            return await anyio.to_thread.run_sync(settle_clash, workspace, database, scope_of(request), data)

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

    handlers = [working_copy, read_image, plan_working_copy, settle_working_copy, publish_working_copy]
    return Router(API, route_handlers=handlers, tags=["Syncing"])
