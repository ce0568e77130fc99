"""A user's tokens."""

from litestar import Response, Router, get

from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.identity.tokens import Tokens
from reader_service.web.dashboard.sections import Sections


def token_page(tokens: Tokens, sections: Sections) -> Router:
    @get("/", sync_to_thread=True)
    def tokens_page(request: AnyRequest) -> Response[str]:
        return sections.show(request, "tokens", tokens=tokens.all(visitor_of(request).user))

    return Router("/tokens", route_handlers=[tokens_page], opt=Access.SIGNED_IN.rule)
