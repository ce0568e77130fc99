"""What an admin does to accounts."""

from litestar import Router

from reader_service.database.connection import Database
from reader_service.http.origin import Origin
from reader_service.identity.sign_ins import SignIns
from site_builder.workspace import Workspace


def people_routes(workspace: Workspace, database: Database, sign_ins: SignIns, origin: Origin) -> Router:
    return Router("/api/workspace/people", route_handlers=[])
