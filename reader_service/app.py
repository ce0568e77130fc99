"""The one place where the service's parts are wired together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from litestar import Litestar
from litestar.types import ASGIApp

from reader_service.api.agents import agent_routes
from reader_service.api.areas import area_routes
from reader_service.api.attention import attention_routes
from reader_service.api.audit import audit_routes
from reader_service.api.clashes import clash_routes
from reader_service.api.documents import document_routes
from reader_service.api.drafts import draft_routes
from reader_service.api.editing import editing_routes
from reader_service.api.folders import folder_routes
from reader_service.api.health import health_routes
from reader_service.api.identity import identity_routes
from reader_service.api.mcp import McpEndpoint
from reader_service.api.metrics import metrics_routes
from reader_service.api.notifications import choice_routes, watch_routes
from reader_service.api.operations import operation_routes
from reader_service.api.people import people_routes
from reader_service.api.preview import preview_routes
from reader_service.api.publishing import publish_routes
from reader_service.api.reviews import review_routes
from reader_service.api.shares import share_routes
from reader_service.api.sync import sync_routes
from reader_service.api.tokens import token_routes
from reader_service.api.uploads import upload_routes
from reader_service.api.vault_hints import vault_hint_routes
from reader_service.api.working_copy import working_copy_routes
from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.drafts.service import DraftService
from reader_service.editing.vault_files import PublishedFiles
from reader_service.embedding import embedding
from reader_service.http.envelope import enveloped
from reader_service.http.errors import error_handler
from reader_service.http.gate import Gate
from reader_service.http.metrics import Metrics
from reader_service.http.openapi import openapi_config
from reader_service.http.origin import Origin
from reader_service.http.shortcuts import with_shortcuts
from reader_service.identity.sign_ins import SignIns
from reader_service.identity.single_sign_on import SingleSignOn
from reader_service.identity.tokens import Tokens
from reader_service.notifications.background import Notifier
from reader_service.notifications.watches import Watches
from reader_service.operations.rows import PUBLISH
from reader_service.preview.previews import Previews
from reader_service.preview.vaults import published_vault
from reader_service.publishing.audit_pages import AuditTrail
from reader_service.publishing.deploy import deploying
from reader_service.publishing.from_areas.publish import AREAS, publish_areas
from reader_service.publishing.from_drafts.publish import publish_drafts
from reader_service.publishing.from_obsidian.requests import WORKING_COPY, publish_files
from reader_service.publishing.worker import Worker
from reader_service.shares.service import Shares
from reader_service.shares.tracking import share_tracker
from reader_service.sync.schedule import syncing_at_interval
from reader_service.sync.settle import SETTLE, settle_clash
from reader_service.web.dashboard.routes import dashboard_routes
from reader_service.web.editor.routes import editor_routes
from reader_service.web.routes import error_page, web_routes
from reader_service.web.wording import entries
from site_builder.environment import OIDC_CLIENT_SECRET
from site_builder.workspace import Workspace

_REQUEST_BYTES = 64 * 1024
"""For every route that states no limit of its own."""


def create_routes(workspace: Workspace, database: Database, metrics: Metrics, *, replica: bool = False) -> Litestar:
    config, environment = workspace.config, workspace.environment
    library = Library(workspace)
    trail = AuditTrail(workspace, database, library)
    vault_of = partial(published_vault, workspace, library)
    sign_ins = SignIns(database, passwords=config.service.password_sign_in)
    tokens = Tokens(database, config.service.token_requests_per_minute)
    client_secret = environment.get(OIDC_CLIENT_SECRET)
    single_sign_on = SingleSignOn(database, config.oidc, client_secret) if config.oidc.issuer else None
    origin = Origin(config.service.url)
    mcp = McpEndpoint(library, origin, _REQUEST_BYTES)
    drafts = DraftService(database, library, config)
    previews = Previews(library, workspace, vault_of)
    shares, tracker = Shares(workspace, database, library), share_tracker(workspace, database, library)
    watches, notifier = Watches(database, library), Notifier(workspace, database, library, dict(entries()))
    files = PublishedFiles(workspace)
    editor = partial(editor_routes, config, files, library, drafts)
    dashboard = partial(dashboard_routes, workspace, database, library, drafts, previews, shares, watches)
    handle = error_handler(error_page(config))
    handlers = {PUBLISH: publish_drafts, WORKING_COPY: publish_files, AREAS: publish_areas, SETTLE: settle_clash}
    worker = Worker(workspace, database, handlers)

    @asynccontextmanager
    async def background(_: Litestar) -> AsyncIterator[None]:
        with (
            worker.running(),
            deploying(workspace),
            syncing_at_interval(workspace),
            tracker.running(),
            notifier.running(),
        ):
            yield

    @asynccontextmanager
    async def vectors(_: Litestar) -> AsyncIterator[None]:
        with embedding(library):
            yield

    return Litestar(
        route_handlers=[
            health_routes(database, library),
            metrics_routes(workspace, database, library, metrics),
            identity_routes(sign_ins, origin),
            token_routes(tokens),
            people_routes(workspace, database, sign_ins, origin),
            area_routes(workspace, database, library, worker),
            document_routes(library, trail),
            agent_routes(library),
            mcp.routes(),
            draft_routes(drafts, config.limits),
            review_routes(drafts),
            upload_routes(drafts, database, config.limits, workspace.state),
            preview_routes(previews, drafts, config.limits),
            editing_routes(library, config, vault_of),
            vault_hint_routes(config, files, library),
            publish_routes(workspace, database, library, worker),
            share_routes(shares, origin),
            audit_routes(trail),
            sync_routes(workspace),
            clash_routes(workspace, database, library, worker),
            working_copy_routes(workspace, database, library, worker),
            operation_routes(database, library, config),
            attention_routes(workspace, drafts),
            watch_routes(watches),
            choice_routes(database),
            folder_routes(),
            *web_routes(library, shares, sign_ins, single_sign_on, origin, config, editor, dashboard, trail=trail),
        ],
        lifespan=[vectors, mcp.running] if replica else [background, vectors, mcp.running],
        middleware=[Gate(sign_ins, tokens, origin, library)],
        exception_handlers={Exception: handle, 500: handle},
        openapi_config=openapi_config(),
        request_max_body_size=_REQUEST_BYTES,
        logging_config=None,
    )


def create_app(workspace: Workspace, database: Database, *, replica: bool = False) -> ASGIApp:
    """A replica records publishes, and leaves them and all else that needs the working copy to another host."""
    metrics = Metrics()
    return enveloped(with_shortcuts(create_routes(workspace, database, metrics, replica=replica)), metrics.observe)
