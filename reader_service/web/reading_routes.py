"""The pages that show a snapshot."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Annotated, Literal
from urllib.parse import quote

from litestar import Response, Router, get
from litestar.concurrency import sync_to_thread
from litestar.params import FromPath, FromQuery, QueryParameter
from msgspec.structs import asdict

from reader_service.agents.lookup import document_named
from reader_service.agents.plain_text import page_markdown
from reader_service.documents.addresses import PAGES, page_url, with_query
from reader_service.documents.library import Library
from reader_service.documents.view import View
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import served_view
from reader_service.http.origin import Origin
from reader_service.web.addresses import TREE, address
from reader_service.web.catalogue_page import CataloguePages, Selection
from reader_service.web.document_pages import DocumentPages
from reader_service.web.frames import Filling, Frames
from reader_service.web.kept import Kept
from reader_service.web.memory import Memories
from reader_service.web.rendering import Page, Renderer, html_response, redirect
from site_builder.snapshot.model import Document

Tab = Annotated[Literal["text", "raw", "versions", "differences", "markdown"], QueryParameter(name="view")]
Place = Annotated[int, QueryParameter(ge=0)]
PageNumber = Annotated[int, QueryParameter(name="page", ge=1)]

_KEPT_BYTES = 64_000_000


def reading_routes(library: Library, origin: Origin, renderer: Renderer) -> Router:
    memories, catalogue_pages = Memories(), CataloguePages(library, renderer)
    frames, kept = Frames(renderer), Kept[Filling](_KEPT_BYTES)
    library.after_switch.append(kept.clear)

    def respond(request: AnyRequest, view: View, filling: Filling, document: Document | None = None) -> Response[bytes]:
        current_url = "" if view.served else _current_url(library.view(history=view.history), document)
        return frames.respond(request, renderer.language(request), view, filling, current_url)

    def document_key(request: AnyRequest, view: View, language: str, path: str, tab: str) -> Hashable:
        return view.key, language, path, tab, origin.of(request), visitor_of(request).may("write")

    @get(["/", "/workspace"], opt=Access.OPEN.rule)
    async def home() -> Response[str]:
        return redirect(PAGES)

    @get(PAGES, opt=Access.READ.rule, sync_to_thread=True)
    def catalogue_page(
        request: AnyRequest,
        q: FromQuery[str] = "",
        type: FromQuery[str] = "",
        status: FromQuery[str] = "",
        tag: FromQuery[str] = "",
        folder: FromQuery[str] = "",
        links_to: FromQuery[str] = "",
        number: PageNumber = 1,
        snapshot: FromQuery[str | None] = None,
        history: FromQuery[bool] = False,
    ) -> Response[bytes]:
        library.check_query(q)
        view, language = library.view(snapshot, history=history), renderer.language(request)
        selection, memory = Selection(q.strip(), type, status, tag, folder, links_to), memories.of(view.shelf)

        def render() -> Filling:
            return _filling(view, catalogue_pages.render(language, view, memory, selection, number), asdict(selection))

        return respond(request, view, kept.get((view.key, language, selection, number), render))

    @get(f"{PAGES}/{{path:path}}", opt=Access.READ.rule)
    async def document_page(
        request: AnyRequest,
        path: FromPath[str],
        tab: Tab = "text",
        since: FromQuery[str] = "",
        snapshot: FromQuery[str | None] = None,
        history: FromQuery[bool] = False,
    ) -> Response[str] | Response[bytes]:
        path = path.removeprefix("/")
        if not (request.scope["query_string"] or _prefers_markdown(request)):
            view, language = served_view(request), renderer.language(request)
            if (filling := kept.find(document_key(request, view, language, path, tab))) is not None:
                return frames.respond(request, language, view, filling)
        return await sync_to_thread(render_document, request, path, tab, since, snapshot, history)

    def render_document(
        request: AnyRequest, path: str, tab: Tab, since: str, snapshot: str | None, history: bool
    ) -> Response[str] | Response[bytes]:
        view = library.view(snapshot, history=history)
        memory = memories.of(view.shelf)
        note = path if view.whole.find(path) else f"{path}.md"
        if path in memory.folders and not view.whole.find(note):
            return redirect(with_query(PAGES, view, folder=path))
        language, writes = renderer.language(request), visitor_of(request).may("write")
        if writes and tab == "versions" and not view.whole.find(note):
            return redirect(f"/workspace/deleted?path={quote(path)}")
        if tab == "markdown" or (tab == "text" and _prefers_markdown(request)):
            markdown = page_markdown(view, document_named(view, note))
            return Response(markdown, media_type="text/markdown", headers={"X-Snapshot-Id": view.snapshot.id})
        document = view.document(note)
        pages = DocumentPages(renderer, language, origin.of(request), view, memory.folders, document, writes)
        key, query = document_key(request, view, language, document.path, tab), {"view": "" if tab == "text" else tab}
        match tab:
            case "text":
                filling = kept.get(key, lambda: _filling(view, pages.text(), query, document))
            case "raw":
                filling = kept.get(key, lambda: _filling(view, pages.raw(), query, document))
            # These two are not kept: they change when other snapshots are pruned.
            case "versions":
                filling = _filling(view, pages.versions(library), query, document)
            case "differences":
                filling = _filling(view, pages.differences(library, since), query | {"since": since}, document)
        return respond(request, view, filling, document)

    @get(TREE, opt=Access.READ.rule, sync_to_thread=True)
    def tree_stretch(
        request: AnyRequest,
        folder: FromQuery[str] = "",
        start: Place = 0,
        before: Place = 0,
        snapshot: FromQuery[str | None] = None,
        history: FromQuery[bool] = False,
    ) -> Response[str]:
        view = library.view(snapshot, history=history)
        folders = memories.of(view.shelf).folders
        stretch = folders.ending_at(folder, before) if before else folders.starting_at(folder, start)
        language = renderer.language(request)
        return html_response(renderer.part(language, "partials/tree", view=view, stretch=stretch, current=""))

    @get("/workspace/folders", opt=Access.WRITE.rule, sync_to_thread=True)
    def folder_paths() -> list[str]:
        return memories.of(library.view().shelf).folders.paths()

    return Router("/", route_handlers=[home, catalogue_page, document_page, tree_stretch, folder_paths])


def _filling(view: View, page: Page, query: Mapping[str, str], document: Document | None = None) -> Filling:
    """`query` holds the parameters that a switch of history mode keeps."""
    folder = document.path.rpartition("/")[0] if document else query.get("folder", "")
    return Filling.of(page, folder, _switch_url(view, document, query))


def _prefers_markdown(request: AnyRequest) -> bool:
    accepted = request.headers.get("accept", "")
    return "text/markdown" in accepted or (visitor_of(request).sign_in is None and "text/html" not in accepted)


def _switch_url(view: View, document: Document | None, query: Mapping[str, str]) -> str:
    """The same page in the other mode. A superseded document has none, so it gives the catalogue."""
    switched = replace(view, history=not view.history)
    if document and document.superseded:
        return with_query(PAGES, switched)
    return address(f"{PAGES}/{quote(document.path)}" if document else PAGES, switched, query)


def _current_url(served: View, document: Document | None) -> str:
    """The catalogue, if the document is gone."""
    if document and document.path in served.whole.documents:
        return page_url(served, document.path)
    return with_query(PAGES, served)
