"""The audit trail."""

from litestar import Response, Router, get

from reader_service.api.audit import Cursor
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.publishing.audit_pages import AuditTrail
from reader_service.web.dashboard.sections import Sections

_ENTRIES = 50


def audit_page(trail: AuditTrail, sections: Sections) -> Router:
    @get("/", sync_to_thread=True)
    def trail_page(request: AnyRequest, cursor: Cursor = None) -> Response[str]:
        page = trail.page(scope_of(request), visitor_of(request).user.name, cursor, _ENTRIES)
        return sections.show(request, "audit", trail=page, cursor=cursor)

    return Router("/audit", route_handlers=[trail_page], opt=Access.PUBLISH.rule)
