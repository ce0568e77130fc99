"""Attachments that are uploaded for a draft."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Annotated

from litestar import Response, Router, get, post
from litestar.concurrency import sync_to_thread
from litestar.params import QueryParameter

from reader_service.database.connection import Database
from reader_service.documents.addresses import API
from reader_service.drafts import uploads
from reader_service.drafts.schemas import Uploaded
from reader_service.drafts.service import DraftService
from reader_service.http.access import Access, AnyRequest, user_id_of, visitor_of
from reader_service.http.downloads import file_response
from reader_service.http.gate import scope_of
from reader_service.http.openapi import RAW_BODY
from site_builder.media import media_type
from site_builder.snapshot.model import Attachment
from site_builder.source.config import Limits

Name = Annotated[str, QueryParameter(min_length=1, description="The file's name, with its extension.")]
NotePath = Annotated[str | None, QueryParameter(description="The note that it is for. It goes beside that.")]
UploadId = Annotated[str, QueryParameter(pattern="^[0-9a-f]{64}$", description="From the answer to the upload.")]


def upload_routes(drafts: DraftService, database: Database, limits: Limits, state: Path) -> Router:
    @post(
        "/upload",
        request_max_body_size=limits.attachment_bytes,
        opt=RAW_BODY,
        status_code=200,
        summary="Upload an attachment, as the request's body",
    )
    async def add_upload(request: AnyRequest, name: Name, path: NotePath = None) -> Uploaded:
        # A slow sender must not hold the database, and the system's temporary folder may be in memory.
        with TemporaryFile(dir=state) as file:
            async for chunk in request.stream():
                await sync_to_thread(file.write, chunk)
            return await sync_to_thread(store, request, name, path, file)

    def store(request: AnyRequest, name: str, path: str | None, file: IO[bytes]) -> Uploaded:
        with drafts.writing(user_id_of(request), scope_of(request)) as session:
            upload = uploads.add(session, name, path, file)
        return Uploaded(upload.path, upload.sha256, f"![[{upload.path.rpartition('/')[2]}]]")

    @get(
        "/upload",
        opt=Access.WRITE_OR_PUBLISH.rule,
        sync_to_thread=True,
        media_type="*/*",
        summary="Read an upload that is not published yet",
    )
    def read_upload(request: AnyRequest, id: UploadId) -> Response[bytes]:
        visitor = visitor_of(request)
        with drafts.reading(visitor.user.id, scope_of(request)) as session:
            upload = uploads.find(session, visitor, id)
        attachment = Attachment(upload.path, upload.sha256, upload.size, media_type(upload.path))
        return file_response(request, attachment, partial(uploads.read, database, upload), {})

    return Router(API, route_handlers=[add_upload, read_upload], opt=Access.WRITE.rule, tags=["Drafts"])
