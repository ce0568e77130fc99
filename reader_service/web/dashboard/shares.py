"""A publisher's share links or, for an admin, everyone's."""

from litestar import Response, Router, get

from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.shares.service import Shares
from reader_service.web.dashboard.sections import Sections


def shares_page(shares: Shares, sections: Sections) -> Router:
    own_sections = Sections(sections.renderer, "sharing/list_layout")

    @get("/", sync_to_thread=True)
    def list_page(request: AnyRequest) -> Response[str]:
        return own_sections.show(request, "shares", shares=shares.all(visitor_of(request)))

    return Router("/shares", route_handlers=[list_page], opt=Access.SIGNED_IN.rule)
