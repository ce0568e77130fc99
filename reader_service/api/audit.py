"""The audit trail."""

from typing import Annotated

from litestar import Router, get
from litestar.params import QueryParameter

from reader_service.documents.addresses import API
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.publishing.audit_pages import AuditPage, AuditTrail

Cursor = Annotated[
    str | None,
    QueryParameter(
        pattern="^([0-9]{1,9}|[0-9a-f]{8}-[0-9a-f-]{27})$", description="The `next_cursor` of the page before."
    ),
]
Limit = Annotated[int, QueryParameter(ge=1, le=200)]


def audit_routes(trail: AuditTrail) -> Router:
    @get("/audit", opt=Access.PUBLISH.rule, sync_to_thread=True, summary="Who published or shared what")
    def read_audit(request: AnyRequest, cursor: Cursor = None, limit: Limit = 50) -> AuditPage:
        return trail.page(scope_of(request), visitor_of(request).user.name, cursor, limit)

    return Router(API, route_handlers=[read_audit], tags=["Publishing"])
