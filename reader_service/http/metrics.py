"""Prometheus metrics. Like the log, they name route templates and never a document or a user."""

import os
from collections.abc import Callable, Iterator
from functools import cache

from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector

from reader_service.errors import ServiceError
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
        requests = Histogram(
            "pressmark_request_seconds",
            "Requests, and how long they took.",
            ("method", "route", "status"),
            buckets=_BUCKETS,
            registry=self._registry,
        )
        self._requests = cache(requests.labels)

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests(method if method in _METHODS else "other", route, status).observe(seconds)

    def exposition(self, gauges: list[Gauge]) -> bytes:
        """In Prometheus' text format."""
        counted = MultiProcessCollector(None) if SHARED_FOLDER in os.environ else self._registry  # type: ignore[no-untyped-call]
        return generate_latest(counted) + generate_latest(_Gauges(gauges))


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
