"""The audit trail."""

from typing import Annotated

from litestar import Router, get
from litestar.params import QueryParameter

from reader_service.database.connection import Database
from reader_service.documents.addresses import API
from reader_service.http.access import Access, AnyRequest
from reader_service.http.gate import scope_of
from reader_service.publishing import audit
from site_builder.workspace import Workspace

Cursor = Annotated[int | None, QueryParameter(ge=0, lt=2**31, description="The `next_cursor` of the page before.")]
Limit = Annotated[int, QueryParameter(ge=1, le=200)]


def audit_routes(workspace: Workspace, database: Database) -> Router:
    @get("/audit", opt=Access.PUBLISH.rule, sync_to_thread=True, summary="Who published what")
    def read_audit(request: AnyRequest, cursor: Cursor = None, limit: Limit = 50) -> audit.AuditPage:
        with database.read() as connection:
            return audit.page(workspace, connection, scope_of(request), cursor, limit)

    return Router(API, route_handlers=[read_audit], tags=["Publishing"])
