"""Changing the areas from the web."""

from litestar import Router

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.publishing.worker import Worker
from site_builder.workspace import Workspace


def area_routes(workspace: Workspace, database: Database, library: Library, worker: Worker) -> Router:
    return Router("/api/workspace/documents/areas", route_handlers=[])
