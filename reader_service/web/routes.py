"""The reader's pages."""

from html import escape
from typing import Any
from urllib.parse import quote

from litestar import Response, Router, get

from reader_service.documents.library import Library
from reader_service.http.access import Access, AnyRequest
from reader_service.http.errors import ErrorPage, Problem
from reader_service.http.origin import Origin
from reader_service.identity.sign_ins import SignIns
from site_builder.source.config import Site


def web_routes(library: Library, sign_ins: SignIns, origin: Origin, site: Site) -> Router:
    @get("/login", opt=Access.OPEN.rule, media_type="text/html")
    async def login() -> str:
        return f"<!doctype html><title>{escape(site.name)}</title>"

    return Router("/", route_handlers=[login], include_in_schema=False)


def error_page(site: Site) -> ErrorPage:
    def page(request: AnyRequest, problem: Problem, status: int) -> Response[Any]:
        if problem.code == "unauthenticated":
            return Response(b"", status_code=303, headers={"Location": f"/login?next={quote(request.scope['path'])}"})
        return Response(f"<!doctype html><p>{escape(problem.message)}", status_code=status, media_type="text/html")

    return page
