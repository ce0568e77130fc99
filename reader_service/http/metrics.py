"""Prometheus metrics. Like the log, they name route templates and never a document or a user."""

import hmac
import os
from collections.abc import Callable, Iterator

from litestar import Response, Router, get
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector

from reader_service.errors import ServiceError
from reader_service.http.access import Access, AnyRequest
from reader_service.http.gate import bearer_token
from site_builder.diagnostics import Refused

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""Set for the workers of one service before they start, so that any of them can answer for all."""
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"})
_BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 30)

Gauge = tuple[str, str, Callable[[], float]]
"""Its name, what it tells, and how to read it."""


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        self._requests = Histogram(
            "pressmark_request_seconds",
            "Requests, and how long they took.",
            ("method", "route", "status"),
            buckets=_BUCKETS,
            registry=self._registry,
        )

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests.labels(method if method in _METHODS else "other", route, status).observe(seconds)

    def routes(self, token: str, gauges: list[Gauge]) -> Router:
        """It has a token of its own, so that a scraper reads no document and still works while the database is down."""

        @get("/", opt=Access.OPEN.rule, sync_to_thread=True, include_in_schema=False)
        def metrics(request: AnyRequest) -> Response[bytes]:
            if not (token and hmac.compare_digest((bearer_token(request) or "").encode(), token.encode())):
                raise ServiceError("unauthenticated", "Send the service's PRESSMARK_METRICS_TOKEN as a bearer token.")
            counted = MultiProcessCollector(None) if SHARED_FOLDER in os.environ else self._registry  # type: ignore[no-untyped-call]
            text = generate_latest(counted) + generate_latest(_Gauges(gauges))
            return Response(text, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

        return Router("/metrics", route_handlers=[metrics])


class _Gauges:
    def __init__(self, gauges: list[Gauge]) -> None:
        self._gauges = gauges

    def collect(self) -> Iterator[GaugeMetricFamily]:
        failures = 0
        for name, meaning, read in self._gauges:
            try:
                yield GaugeMetricFamily(f"pressmark_{name}", meaning, read())
            except (ServiceError, Refused, OSError):
                failures += 1
        yield GaugeMetricFamily("pressmark_ready", "Whether the database and the store answer.", int(not failures))
