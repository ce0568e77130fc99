"""Every page of the dashboard."""

from litestar import Router

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.drafts.service import DraftService
from reader_service.identity.tokens import Tokens
from reader_service.notifications.watches import Watches
from reader_service.preview.previews import Previews
from reader_service.publishing.audit_pages import AuditTrail
from reader_service.shares.service import Shares
from reader_service.web.dashboard.areas import area_pages
from reader_service.web.dashboard.audit import audit_page
from reader_service.web.dashboard.drafts import draft_pages
from reader_service.web.dashboard.notifications import notification_pages
from reader_service.web.dashboard.people import people_pages
from reader_service.web.dashboard.reviews import review_pages
from reader_service.web.dashboard.sections import Sections
from reader_service.web.dashboard.shares import shares_page
from reader_service.web.dashboard.status import status_pages
from reader_service.web.dashboard.tokens import token_page
from reader_service.web.rendering import Renderer
from site_builder.workspace import Workspace


def dashboard_routes(
    workspace: Workspace,
    database: Database,
    library: Library,
    drafts: DraftService,
    previews: Previews,
    shares: Shares,
    watches: Watches,
    renderer: Renderer,
) -> Router:
    sections = Sections(renderer)
    routers = [
        draft_pages(library, drafts, sections),
        review_pages(drafts, previews, sections),
        people_pages(workspace, database, library, sections),
        area_pages(workspace, database, library, sections),
        shares_page(shares, sections),
        audit_page(AuditTrail(workspace, database, library), sections),
        notification_pages(workspace, database, watches, sections),
        token_page(Tokens(database), sections),
        status_pages(workspace, database, sections),
    ]
    return Router("/workspace", route_handlers=routers)
