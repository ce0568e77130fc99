"""The one place where the service's parts are wired together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from litestar import Litestar
from litestar.types import ASGIApp

from reader_service.agents.answers import Answers
from reader_service.agents.mcp_routes import McpEndpoint
from reader_service.agents.routes import agent_routes
from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.documents.routes import document_routes
from reader_service.drafts.desks import Desks
from reader_service.drafts.routes import draft_routes, review_routes
from reader_service.drafts.upload_routes import upload_routes
from reader_service.editing.routes import editing_routes
from reader_service.http.envelope import enveloped
from reader_service.http.errors import error_handler
from reader_service.http.gate import Gate
from reader_service.http.health import health_routes
from reader_service.http.metrics import Metrics
from reader_service.http.openapi import openapi_config
from reader_service.http.origin import Origin
from reader_service.identity.provider import Provider
from reader_service.identity.routes import identity_routes, token_routes
from reader_service.identity.sign_ins import SignIns
from reader_service.identity.single_sign_on import SingleSignOn
from reader_service.identity.tokens import Tokens
from reader_service.operations.routes import operation_routes
from reader_service.operations.rows import PUBLISH
from reader_service.preview.previews import Previews
from reader_service.preview.routes import preview_routes
from reader_service.preview.vaults import published_vault
from reader_service.publishing.deploy import deploying
from reader_service.publishing.drafted import publish_drafts
from reader_service.publishing.gauges import gauges
from reader_service.publishing.local_web import WORKING_COPY, publish_files
from reader_service.publishing.routes import publish_routes
from reader_service.publishing.schedule import syncing_at_interval
from reader_service.publishing.sync_routes import sync_routes
from reader_service.publishing.worker import Worker
from reader_service.web.desk_routes import desk_routes
from reader_service.web.routes import error_page, web_routes
from site_builder.environment import METRICS_TOKEN, OIDC_CLIENT_SECRET, STORE_URL
from site_builder.snapshot.search.indexes import Indexes
from site_builder.workspace import Workspace

_REQUEST_BYTES = 64 * 1024
"""For every route that states no limit of its own."""


def create_routes(workspace: Workspace, database: Database, metrics: Metrics, *, replica: bool = False) -> Litestar:
    config, environment = workspace.config, workspace.environment
    indexes = Indexes(workspace.state / "cache")
    library = Library(
        workspace.reader_store(),
        workspace.publications(),
        indexes,
        config.limits,
        on_disk=not environment.get(STORE_URL),
    )
    sign_ins = SignIns(database, passwords=config.service.password_sign_in)
    tokens = Tokens(database, config.service.token_requests_per_minute)
    provider = Provider(config.oidc, environment.get(OIDC_CLIENT_SECRET))
    single_sign_on = SingleSignOn(database, provider) if config.oidc.issuer else None
    answers, origin = Answers(library), Origin(config.service.url)
    mcp = McpEndpoint(answers, origin, _REQUEST_BYTES)
    desks = Desks(database, library, config)
    previews = Previews(library, config, partial(published_vault, workspace))
    desk_pages = partial(desk_routes, workspace, database, library, desks, previews)
    handle = error_handler(error_page(config.site))
    worker = Worker(workspace, database, {PUBLISH: publish_drafts, WORKING_COPY: publish_files})

    @asynccontextmanager
    async def background(_: Litestar) -> AsyncIterator[None]:
        with worker.running(), deploying(workspace), syncing_at_interval(workspace):
            yield

    return Litestar(
        route_handlers=[
            health_routes(database, library.view),
            metrics.routes(environment.get(METRICS_TOKEN), gauges(workspace, database, library)),
            identity_routes(sign_ins, origin),
            token_routes(tokens),
            document_routes(answers),
            agent_routes(answers),
            mcp.routes(),
            draft_routes(desks, config.limits),
            review_routes(desks),
            upload_routes(desks, config.limits),
            preview_routes(previews, desks, config.limits),
            editing_routes(library, config.limits, partial(published_vault, workspace)),
            publish_routes(workspace, database, worker),
            sync_routes(workspace, database, worker),
            operation_routes(database),
            web_routes(library, desks, sign_ins, single_sign_on, origin, config.site, desk_pages),
        ],
        lifespan=[mcp.running] if replica else [background, mcp.running],
        middleware=[Gate(sign_ins, tokens, origin, library)],
        exception_handlers={Exception: handle, 500: handle},
        openapi_config=openapi_config(),
        request_max_body_size=_REQUEST_BYTES,
        logging_config=None,
    )


def create_app(workspace: Workspace, database: Database, *, replica: bool = False) -> ASGIApp:
    """A replica records publishes, and leaves them and all else that needs the working copy to another host."""
    metrics = Metrics()
    return enveloped(create_routes(workspace, database, metrics, replica=replica), metrics.observe)
