from typing import Annotated

from litestar import Response, Router, get
from litestar.params import QueryParameter

from reader_service.agents.answers import Answers
from reader_service.agents.changes import Changes
from reader_service.agents.citations import Verdict
from reader_service.agents.plain_text import llms_index
from reader_service.agents.reading import Reading
from reader_service.documents.addresses import API, PAGES
from reader_service.documents.routes import Anchor, History, Path, Since, SnapshotId
from reader_service.http.access import Access

Offset = Annotated[int, QueryParameter(ge=0, description="The `next_offset` of the part before.")]
Url = Annotated[str, QueryParameter(min_length=1, description="A citation, with or without its host.")]


def agent_routes(answers: Answers) -> Router:
    @get(f"{API}/read", sync_to_thread=True, summary="Read a document or a section as a reader sees it")
    def read(
        path: Path, anchor: Anchor = "", offset: Offset = 0, snapshot: SnapshotId = None, history: History = False
    ) -> Reading:
        return answers.read(path, anchor, offset, snapshot, history=history)

    @get(f"{API}/changes", sync_to_thread=True, summary="List what changed since a snapshot")
    def changes(since: Since, snapshot: SnapshotId = None, history: History = False) -> Changes:
        return answers.changes(since, snapshot, history=history)

    @get(f"{API}/cite", sync_to_thread=True, summary="Check whether a citation still holds")
    def cite(url: Url, snapshot: SnapshotId = None) -> Verdict:
        return answers.check_citation(url, snapshot)

    @get(f"{PAGES}/llms.txt", sync_to_thread=True, include_in_schema=False)
    def llms(snapshot: SnapshotId = None, history: History = False) -> Response[str]:
        view = answers.library.view(snapshot, history=history)
        return Response(llms_index(view), media_type="text/plain", headers={"X-Snapshot-Id": view.snapshot.id})

    return Router("/", route_handlers=[read, changes, cite, llms], opt=Access.READ.rule, tags=["Agents"])
