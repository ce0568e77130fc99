"""The route that Prometheus scrapes, and the gauges of publishing."""

import hmac
import time

from litestar import Response, Router, get
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.errors import ServiceError
from reader_service.http.access import Access, AnyRequest
from reader_service.http.gate import bearer_token
from reader_service.http.metrics import Gauge, Metrics
from reader_service.operations import rows
from reader_service.outbox.rows import Backlog, backlogs
from reader_service.sync.status import read_status
from site_builder.environment import METRICS_TOKEN
from site_builder.workspace import Workspace


def metrics_routes(workspace: Workspace, database: Database, library: Library, metrics: Metrics) -> Router:
    """It has a token of its own, so that a scraper reads no document and still works while the database is down."""
    token, gauges = workspace.environment.get(METRICS_TOKEN), _gauges(workspace, database, library)

    @get("/", opt=Access.OPEN.rule, sync_to_thread=True, include_in_schema=False)
    def scrape(request: AnyRequest) -> Response[bytes]:
        if not (token and hmac.compare_digest((bearer_token(request) or "").encode(), token.encode())):
            raise ServiceError("unauthenticated", "Send the service's PRESSMARK_METRICS_TOKEN as a bearer token.")
        return Response(metrics.exposition(gauges), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    return Router("/metrics", route_handlers=[scrape])


def _gauges(workspace: Workspace, database: Database, library: Library) -> list[Gauge]:
    def pending() -> int:
        with database.read() as connection:
            return len(rows.pending_ids(connection))

    def published_at() -> float:
        return library.published().newest.published_at.timestamp()

    def unsent() -> list[Backlog]:
        with database.read() as connection:
            return backlogs(connection)

    def longest_wait() -> float:
        return max((time.time() - each.oldest_at for each in unsent() if each.oldest_at), default=0)

    return [
        ("pending_publishes", "Publishes that wait for the publishing host.", pending),
        ("documents", "Documents in the served snapshot.", library.count),
        ("published_timestamp_seconds", "When the newest snapshot was published.", published_at),
        ("publishing_held", "Whether a rollback holds publishing.", lambda: library.published().held),
        ("sync_failed", "Whether this host's last sync failed.", lambda: read_status(workspace).state == "failed"),
        ("sync_withheld", "Whether the last push was withheld.", lambda: read_status(workspace).state == "withheld"),
        ("sync_clashes", "Clashes that the last sync left.", lambda: len(read_status(workspace).clashes)),
        ("notifications_waiting", "Messages in the outbox.", lambda: sum(each.waiting for each in unsent())),
        ("notifications_wait_seconds", "How long the oldest of them has waited.", longest_wait),
        ("notifications_given_up", "Messages given up in the last week.", lambda: sum(b.given_up for b in unsent())),
    ]
