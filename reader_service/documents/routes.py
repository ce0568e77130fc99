from typing import Annotated

from litestar import Response, Router, get
from litestar.openapi import ResponseSpec
from litestar.params import QueryParameter

from reader_service.agents.answers import DEFAULT_HITS, Answers
from reader_service.documents import catalogue
from reader_service.documents.addresses import API
from reader_service.documents.differences import differences
from reader_service.documents.downloads import attachment_response, raw_response
from reader_service.documents.raw import raw
from reader_service.documents.recent_objects import RecentObjects
from reader_service.documents.schemas import Catalogue, Differences, Hits, Versions, WholeDocument
from reader_service.documents.versions import versions_in
from reader_service.http.access import Access, AnyRequest
from reader_service.http.errors import Problem

_RANGES = {
    206: ResponseSpec(bytes, generate_examples=False, media_type="*/*", description="The bytes that `Range` asks for"),
    416: ResponseSpec(Problem, generate_examples=False, description="The range is outside the attachment"),
}

Path = Annotated[str, QueryParameter(min_length=1, description="From the vault's root, with `.md`.")]
SnapshotId = Annotated[str | None, QueryParameter(description="A published snapshot. By default, the one served.")]
History = Annotated[bool, QueryParameter(description="Whether superseded documents are shown.")]
Filter = Annotated[str, QueryParameter(description="In any letter case. A tag includes its nested tags.")]
Limit = Annotated[int, QueryParameter(ge=1, le=catalogue.LARGEST_LIMIT)]
Cursor = Annotated[str | None, QueryParameter(description="The `next_cursor` of the page before.")]
Anchor = Annotated[str, QueryParameter(description="A section's anchor, or a block's `^name`.")]
AttachmentId = Annotated[str, QueryParameter(min_length=1, description="From a document's `attachments`.")]
Query = Annotated[str, QueryParameter(description="Plain text. It has no syntax.")]
Since = Annotated[str, QueryParameter(min_length=1, description="The snapshot to compare with.")]


def document_routes(answers: Answers) -> Router:
    library = answers.library
    recent = RecentObjects(library.store.read)

    @get("/", sync_to_thread=True, summary="List documents")
    def list_documents(
        type: Filter = "",
        status: Filter = "",
        tag: Filter = "",
        limit: Limit = catalogue.DEFAULT_LIMIT,
        cursor: Cursor = None,
        snapshot: SnapshotId = None,
        history: History = False,
    ) -> Catalogue:
        return answers.list(catalogue.Filters(type, status, tag, history), snapshot, cursor, limit)

    @get("/document", sync_to_thread=True, summary="Read a document")
    def read_document(path: Path, snapshot: SnapshotId = None, history: History = False) -> WholeDocument:
        view = library.view(snapshot, history=history)
        return WholeDocument.of(view, view.document(path))

    @get("/raw", sync_to_thread=True, media_type="text/markdown", summary="Read a source, or a part of it")
    def read_raw(
        path: Path, anchor: Anchor = "", snapshot: SnapshotId = None, history: History = False
    ) -> Response[bytes]:
        view = library.view(snapshot, history=history)
        return raw_response(view, raw(view, view.document(path), anchor))

    @get("/attachment", sync_to_thread=True, media_type="*/*", responses=_RANGES, summary="Read an attachment")
    def read_attachment(
        request: AnyRequest, id: AttachmentId, snapshot: SnapshotId = None, history: History = False
    ) -> Response[bytes]:
        view = library.view(snapshot, history=history)
        return attachment_response(request, view, view.attachment(id), recent)

    @get("/search", sync_to_thread=True, summary="Search")
    def search(
        q: Query,
        type: Filter = "",
        status: Filter = "",
        tag: Filter = "",
        limit: Limit = DEFAULT_HITS,
        snapshot: SnapshotId = None,
        history: History = False,
    ) -> Hits:
        return answers.search(q, catalogue.Filters(type, status, tag, history), snapshot, limit)

    @get("/versions", sync_to_thread=True, summary="List a document's published versions")
    def list_versions(path: Path, snapshot: SnapshotId = None, history: History = False) -> Versions:
        view = library.view(snapshot, history=history)
        return Versions(view.snapshot.id, versions_in(library, view, path))

    @get("/differences", sync_to_thread=True, summary="Compare a source in two snapshots")
    def compare(path: Path, since: Since, snapshot: SnapshotId = None, history: History = False) -> Differences:
        views = [library.view(named, history=history) for named in (since, snapshot)]
        old, new = (raw(view, view.document(path)).text for view in views)
        return Differences(views[1].snapshot.id, since, differences(old, new))

    handlers = [list_documents, read_document, read_raw, read_attachment, search, list_versions, compare]
    return Router(API, route_handlers=handlers, opt=Access.READ.rule, tags=["Documents"])
