"""The pages that show a snapshot."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Annotated, Literal
from urllib.parse import quote

from litestar import Response, Router, get
from litestar.params import FromPath, FromQuery, QueryParameter
from litestar.types import ASGIApp
from markupsafe import Markup
from msgspec.structs import asdict

from reader_service.agents.plain_text import page_markdown
from reader_service.documents.addresses import PAGES, page_url, with_query
from reader_service.documents.former_address import page_now
from reader_service.documents.library import Library
from reader_service.documents.lookup import document_named
from reader_service.documents.standing import Standing
from reader_service.documents.view import View
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of, served_view
from reader_service.http.origin import Origin
from reader_service.http.shortcuts import SHORTCUT
from reader_service.publishing.audit_pages import AuditTrail
from reader_service.web.addresses import GRAPH, TREE, address
from reader_service.web.reading.catalogue_page import CataloguePages, Selection
from reader_service.web.reading.contents import Content, Contents
from reader_service.web.reading.document_pages import DocumentPages
from reader_service.web.reading.filters import FiltersCache
from reader_service.web.reading.layouts import Layouts
from reader_service.web.reading.old_banner import old_banner
from reader_service.web.reading.sidebar import Sidebars, stretch
from reader_service.web.rendering import Page, Renderer, html_response, redirect
from site_builder.outputs.graph import graph_json
from site_builder.snapshot.model import Document

Tab = Annotated[Literal["text", "raw", "versions", "differences", "markdown", "banner"], QueryParameter(name="view")]
Anchor = Annotated[str, QueryParameter(max_length=2000)]
Place = Annotated[int, QueryParameter(ge=0)]
PageNumber = Annotated[int, QueryParameter(name="page", ge=1)]


def reading_routes(library: Library, trail: AuditTrail, origin: Origin, renderer: Renderer) -> Router:
    filters, sidebars = FiltersCache(), Sidebars(renderer)
    catalogue_pages, layouts, contents = CataloguePages(library, renderer, sidebars), Layouts(renderer), Contents()
    library.after_switch += contents.clear, layouts.clear, sidebars.clear

    def content_of(view: View, page: Page, query: Mapping[str, str], document: Document | None = None) -> Content:
        """`query` holds the parameters that a switch of history mode keeps."""
        folder = document.path.rpartition("/")[0] if document else query.get("folder", "")
        return contents.of(page, folder, _switch_url(view, document, query))

    def respond(request: AnyRequest, view: View, content: Content, standing: Standing | None = None) -> ASGIApp:
        language = renderer.language(request)
        banner = "" if view.served else old_banner(renderer, language, view, standing)
        return layouts.respond(request, language, view, content, banner)

    def document_key(request: AnyRequest, view: View, language: str, path: str, tab: str) -> Hashable:
        shares = visitor_of(request).may("publish")
        return view.key, language, path, tab, origin.of(request), _writes(request, view, path), shares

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
    ) -> ASGIApp:
        library.check_query(q)
        view, language = library.view(scope_of(request), snapshot, history=history), renderer.language(request)
        selection = Selection(q.strip(), type, status, tag, folder, links_to)

        def render() -> Content:
            page = catalogue_pages.render(language, view, filters.of(view.visible), selection, number)
            return content_of(view, page, asdict(selection))

        key = view.key, language, selection, number, library.search_version if selection.q else 0
        return respond(request, view, contents.kept.get(key, render))

    def page_from_memory(request: AnyRequest, path: str) -> ASGIApp | None:
        if _prefers_markdown(request):
            return None
        view, language = served_view(request), renderer.language(request)
        content = contents.kept.find(document_key(request, view, language, path, "text"))
        return None if content is None else layouts.respond(request, language, view, content)

    async def after_a_wait(request: AnyRequest) -> ASGIApp | None:
        """The gate has to wait for a token, PostgreSQL or a bucket. A page in memory then needs no second thread."""
        path = request.path_params["path"].removeprefix("/")
        return None if request.scope["query_string"] else page_from_memory(request, path)

    @get(
        f"{PAGES}/{{path:path}}",
        opt={**Access.READ.rule, SHORTCUT: page_from_memory},
        before_request=after_a_wait,
        sync_to_thread=True,
    )
    def document_page(
        request: AnyRequest,
        path: FromPath[str],
        tab: Tab = "text",
        since: FromQuery[str] = "",
        until: FromQuery[Literal["", "current"]] = "",
        anchor: Anchor = "",
        snapshot: FromQuery[str | None] = None,
        history: FromQuery[bool] = False,
    ) -> ASGIApp:
        def answer(response: Response[str]) -> ASGIApp:
            return response.to_asgi_response(None, request)

        path = path.removeprefix("/")
        view = library.view(scope_of(request), snapshot, history=history)
        note = path if view.whole.find(path) else f"{path}.md"
        if not view.whole.find(note) and path in filters.of(view.visible).folders:
            return answer(redirect(with_query(PAGES, view, folder=path)))
        query = {"view": "" if tab == "text" else tab}
        if not view.whole.find(note) and (moved := page_now(library, view, path)):
            there = replace(view, history=view.history or moved.superseded)
            return answer(redirect(address(f"{PAGES}/{quote(moved.path)}", there, query | {"since": since})))
        language = renderer.language(request)
        if visitor_of(request).may("write") and tab == "versions" and not view.whole.find(note):
            return answer(redirect(f"/workspace/deleted?path={quote(path)}"))
        if tab == "markdown" or (tab == "text" and _prefers_markdown(request)):
            markdown = page_markdown(view, document_named(view, note))
            return answer(Response(markdown, media_type="text/markdown", headers={"X-Snapshot-Id": view.snapshot_id}))
        document = view.document(note)
        writes, shares = _writes(request, view, document.path), visitor_of(request).may("publish")
        pages = DocumentPages(renderer, sidebars, language, origin.of(request), view, document, writes, shares)
        key = document_key(request, view, language, document.path, tab)
        standing = Standing.of(library, view, document, anchor) if until or not view.served else None
        match tab:
            case "banner":
                banner = Markup() if view.served else old_banner(renderer, language, view, standing)
                return answer(html_response(banner))
            case "text":
                content = contents.kept.get(key, lambda: content_of(view, pages.text(), query, document))
            case "raw":
                content = contents.kept.get(key, lambda: content_of(view, pages.raw(), query, document))
            # The others are not cached: they change when other snapshots are pruned.
            case "versions":
                versions = trail.versions(view, document.path, visitor_of(request).user.name)
                content = content_of(view, pages.versions(library, versions), query, document)
            case "differences" if until and standing:
                if standing.fate == "superseded":  # Its successor is another note, with nothing to compare.
                    return answer(redirect(page_url(view, document.path, standing.found.before.anchor)))
                content = content_of(view, pages.since(standing), query | {"until": until, "anchor": anchor}, document)
            case "differences":
                content = content_of(view, pages.differences(library, since), query | {"since": since}, document)
        return respond(request, view, content, standing)

    @get(TREE, opt=Access.READ.rule, sync_to_thread=True)
    def tree_stretch(
        request: AnyRequest,
        folder: FromQuery[str] = "",
        start: Place = 0,
        before: Place = 0,
        snapshot: FromQuery[str | None] = None,
        history: FromQuery[bool] = False,
    ) -> Response[str]:
        view = library.view(scope_of(request), snapshot, history=history)
        html = sidebars.of(renderer.language(request), view)
        return html_response(Markup(stretch(html, folder, start, before)))

    @get(GRAPH, opt=Access.READ.rule, sync_to_thread=True)
    def graph(
        request: AnyRequest,
        around: FromQuery[str] = "",
        snapshot: FromQuery[str | None] = None,
        history: FromQuery[bool] = False,
    ) -> Response[bytes]:
        view = library.view(scope_of(request), snapshot, history=history)
        documents = _neighbourhood(view, view.document(around)) if around else view.documents.values()
        return Response(graph_json(documents, lambda path: page_url(view, path)), media_type="application/json")

    return Router("/", route_handlers=[home, catalogue_page, document_page, tree_stretch, graph])


def _writes(request: AnyRequest, view: View, path: str) -> bool:
    return visitor_of(request).may("write") and view.may_write(path)


def _neighbourhood(view: View, document: Document) -> Iterable[Document]:
    return {each.path: each for each in (document, *view.among(document.links), *view.backlinks(document))}.values()


def _prefers_markdown(request: AnyRequest) -> bool:
    accepted = request.headers.get("accept", "")
    return "text/markdown" in accepted or (visitor_of(request).sign_in is None and "text/html" not in accepted)


def _switch_url(view: View, document: Document | None, query: Mapping[str, str]) -> str:
    """The same page in the other mode. A superseded document has none, so it gives the catalogue."""
    switched = replace(view, history=not view.history)
    if document and document.superseded:
        return with_query(PAGES, switched)
    return address(f"{PAGES}/{quote(document.path)}" if document else PAGES, switched, query)
