"""The pages that set a password: with a one-time link, or with the present one."""

from litestar import Response, Router, get

from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.identity.accounts import LONGEST_PASSWORD, SHORTEST_PASSWORD
from reader_service.identity.password_links import LINK_PAGE
from reader_service.web.rendering import Page, Renderer
from reader_service.web.sign_in.landing import PEOPLE, landing


def password_pages(renderer: Renderer) -> Router:
    def respond(request: AnyRequest, name: str, **context: object) -> Response[str]:
        language, lengths = renderer.language(request), (SHORTEST_PASSWORD, LONGEST_PASSWORD)
        main = renderer.part(language, f"people/{name}", lengths=lengths, **context)
        page = Page(getattr(renderer.words(language), name), main)
        return renderer.respond(request, page, layout="people/password_layout")

    @get(LINK_PAGE, opt=Access.OPEN.rule, sync_to_thread=True)
    def link_page(request: AnyRequest) -> Response[str]:
        response = respond(request, "password_set", people_url=PEOPLE)
        response.headers["Referrer-Policy"] = "no-referrer"
        return response

    @get("/workspace/password", opt=Access.SIGNED_IN.rule, sync_to_thread=True)
    def change_page(request: AnyRequest) -> Response[str]:
        visitor = visitor_of(request)
        return respond(request, "password_change", user=visitor.user, home_url=landing(visitor, ""))

    return Router("/", route_handlers=[link_page, change_page])
