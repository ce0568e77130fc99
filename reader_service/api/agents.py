"""What agents ask over plain HTTP: Markdown in parts, changes, citation checks and llms.txt."""

from typing import Annotated

from litestar import Response, Router, get
from litestar.params import QueryParameter

from reader_service.agents.plain_text import llms_index
from reader_service.api.parameters import Anchor, History, Path, Since, SnapshotId
from reader_service.documents.addresses import API, PAGES
from reader_service.documents.answers import Answers
from reader_service.documents.changes import Changes
from reader_service.documents.citations import Verdict
from reader_service.documents.library import Library
from reader_service.documents.reading import Reading
from reader_service.http.access import Access, AnyRequest
from reader_service.http.gate import scope_of

Offset = Annotated[int, QueryParameter(ge=0, description="The `next_offset` of the part before.")]
Url = Annotated[str, QueryParameter(min_length=1, description="A citation, with or without its host.")]


def agent_routes(library: Library) -> Router:
    @get(f"{API}/read", sync_to_thread=True, summary="Read a document or a section as a reader sees it")
    def read(
        request: AnyRequest,
        path: Path,
        anchor: Anchor = "",
        offset: Offset = 0,
        snapshot: SnapshotId = None,
        history: History = False,
    ) -> Reading:
        return Answers(library, scope_of(request)).read(path, anchor, offset, snapshot, history=history)

    @get(f"{API}/changes", sync_to_thread=True, summary="List what changed since a snapshot")
    def changes(request: AnyRequest, since: Since, snapshot: SnapshotId = None, history: History = False) -> Changes:
        return Answers(library, scope_of(request)).changes(since, snapshot, history=history)

    @get(f"{API}/cite", sync_to_thread=True, summary="Check whether a citation still holds")
    def cite(request: AnyRequest, url: Url, snapshot: SnapshotId = None) -> Verdict:
        return Answers(library, scope_of(request)).check_citation(url, snapshot)

    @get(f"{PAGES}/llms.txt", sync_to_thread=True, include_in_schema=False)
    def llms(request: AnyRequest, snapshot: SnapshotId = None, history: History = False) -> Response[str]:
        view = library.view(scope_of(request), snapshot, history=history)
        return Response(llms_index(view), media_type="text/plain", headers={"X-Snapshot-Id": view.snapshot_id})

    return Router("/", route_handlers=[read, changes, cite, llms], opt=Access.READ.rule, tags=["Agents"])
