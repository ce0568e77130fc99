"""Probes for a load balancer or a supervisor."""

from litestar import Router, get
from sqlalchemy import select

from reader_service.database.connection import Database
from reader_service.database.tables import users
from reader_service.documents.library import Library
from reader_service.http.access import Access


def health_routes(database: Database, library: Library) -> Router:
    @get("/healthz", summary="Whether the process answers")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    @get("/readyz", sync_to_thread=True, summary="Whether the database and a snapshot can be read")
    def readyz() -> dict[str, str]:
        with database.read() as connection:
            connection.execute(select(users.c.id).limit(1)).first()
        library.count()
        return {"status": "ok"}

    return Router("/", route_handlers=[healthz, readyz], opt=Access.OPEN.rule, tags=["Health"])
