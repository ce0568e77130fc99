"""Listing, reading, searching and comparing documents."""

from functools import partial
from typing import Annotated

from litestar import Response, Router, get
from litestar.concurrency import sync_to_thread
from litestar.openapi import ResponseSpec
from litestar.params import QueryParameter

from reader_service.api.parameters import Anchor, History, Path, Since, SnapshotId
from reader_service.documents import catalogue
from reader_service.documents.addresses import API
from reader_service.documents.answers import DEFAULT_HITS, Answers
from reader_service.documents.comparison import compare_document
from reader_service.documents.library import Library
from reader_service.documents.raw import raw
from reader_service.documents.schemas import Catalogue, Differences, Hits, WholeDocument
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.downloads import file_response, raw_response
from reader_service.http.errors import Problem
from reader_service.http.gate import scope_of
from reader_service.publishing.audit_pages import AuditTrail
from reader_service.publishing.audit_versions import Versions
from reader_service.waiting import WouldWait

_RANGES = {
    206: ResponseSpec(bytes, generate_examples=False, media_type="*/*", description="The bytes that `Range` asks for"),
    416: ResponseSpec(Problem, generate_examples=False, description="The range is outside the attachment"),
}


Filter = Annotated[str, QueryParameter(description="In any letter case. A tag includes its nested tags.")]
Limit = Annotated[int, QueryParameter(ge=1, le=catalogue.LARGEST_LIMIT)]
Cursor = Annotated[str | None, QueryParameter(description="The `next_cursor` of the page before.")]
AttachmentId = Annotated[str, QueryParameter(min_length=1, description="From a document's `attachments`.")]
Query = Annotated[str, QueryParameter(description="Plain text, unless `syntax` is set.")]
Syntax = Annotated[bool, QueryParameter(description='Reads `"a phrase"`, `-word`, `tag:name` and `path:part` in `q`.')]


def document_routes(library: Library, trail: AuditTrail) -> Router:
    @get("/", sync_to_thread=True, summary="List documents")
    def list_documents(
        request: AnyRequest,
        type: Filter = "",
        status: Filter = "",
        tag: Filter = "",
        limit: Limit = catalogue.DEFAULT_LIMIT,
        cursor: Cursor = None,
        snapshot: SnapshotId = None,
        history: History = False,
    ) -> Catalogue:
        return Answers(library, scope_of(request)).list(
            catalogue.Filters(type, status, tag, history), snapshot, cursor, limit
        )

    @get("/document", sync_to_thread=True, summary="Read a document")
    def read_document(
        request: AnyRequest, path: Path, snapshot: SnapshotId = None, history: History = False
    ) -> WholeDocument:
        view = library.view(scope_of(request), snapshot, history=history)
        return WholeDocument.of(view, view.document(path))

    @get("/raw", sync_to_thread=True, media_type="text/markdown", summary="Read a source, or a part of it")
    def read_raw(
        request: AnyRequest, path: Path, anchor: Anchor = "", snapshot: SnapshotId = None, history: History = False
    ) -> Response[bytes]:
        view = library.view(scope_of(request), snapshot, history=history)
        return raw_response(view, raw(view, view.document(path), anchor))

    @get("/attachment", sync_to_thread=True, media_type="*/*", responses=_RANGES, summary="Read an attachment")
    def read_attachment(
        request: AnyRequest, id: AttachmentId, snapshot: SnapshotId = None, history: History = False
    ) -> Response[bytes]:
        view = library.view(scope_of(request), snapshot, history=history)
        read = partial(library.read_attachment, view, id)
        return file_response(request, view.attachment(id), read, {"X-Snapshot-Id": view.snapshot_id})

    @get("/search", summary="Search")
    async def search(
        request: AnyRequest,
        q: Query,
        type: Filter = "",
        status: Filter = "",
        tag: Filter = "",
        limit: Limit = DEFAULT_HITS,
        snapshot: SnapshotId = None,
        history: History = False,
        syntax: Syntax = False,
    ) -> Hits:
        answers, filters = Answers(library, scope_of(request)), catalogue.Filters(type, status, tag, history)
        try:
            return answers.search(q, filters, snapshot, limit, syntax=syntax, wait=False)
        except WouldWait:
            return await sync_to_thread(answers.search, q, filters, snapshot, limit, syntax=syntax)

    @get("/versions", sync_to_thread=True, summary="List a document's published versions")
    def list_versions(
        request: AnyRequest, path: Path, snapshot: SnapshotId = None, history: History = False
    ) -> Versions:
        view = library.view(scope_of(request), snapshot, history=history)
        return trail.versions(view, path, visitor_of(request).user.name)

    @get("/differences", sync_to_thread=True, summary="Compare a source in two snapshots")
    def compare(
        request: AnyRequest, path: Path, since: Since, snapshot: SnapshotId = None, history: History = False
    ) -> Differences:
        old, new = (library.view(scope_of(request), named, history=history) for named in (since, snapshot))
        found = compare_document(old, new, path, library.between(old, new))
        return Differences(new.snapshot_id, since, found.source, found.shown)

    handlers = [list_documents, read_document, read_raw, read_attachment, search, list_versions, compare]
    return Router(API, route_handlers=handlers, opt=Access.READ.rule, tags=["Documents"])
