"""The Areas page."""

from litestar import Router

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.web.dashboard.sections import Sections
from site_builder.workspace import Workspace


def area_pages(workspace: Workspace, database: Database, library: Library, sections: Sections) -> Router:
    return Router("/areas", route_handlers=[])
