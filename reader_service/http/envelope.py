"""Wraps the whole app, so that routing errors too get their request id, their headers and their line in the log."""

import logging
import random
import time
from collections.abc import Callable
from typing import cast

from litestar.enums import ScopeType
from litestar.types import ASGIApp, HTTPScope, Message, Receive, Scope, Send

from reader_service.logs import current_request

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; connect-src 'self'; "
    "img-src 'self' data: https:; media-src 'self' https:; frame-src 'self' https:; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_DEFAULT_HEADERS = {
    b"cache-control": b"private, no-store",
    b"content-security-policy": CONTENT_SECURITY_POLICY.encode(),
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"same-origin",
    b"cross-origin-resource-policy": b"same-origin",
}
"""A response may set its own instead."""

_log = logging.getLogger("reader_service.requests")


def request_id(scope: Scope) -> str:
    return cast(str, scope["state"]["request_id"])


def enveloped(app: ASGIApp, observe: Callable[[str, str, int, float], None]) -> ASGIApp:
    """`observe` is told each request's method, route template, status and seconds."""
    ids = random.Random()  # An id is no secret, and needs no call to the system.

    async def envelope(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != ScopeType.HTTP:
            await app(scope, receive, send)
            return
        method, started, status = scope["method"], time.perf_counter(), 0
        identifier = ids.randbytes(16).hex()
        # The app answers HEAD as GET; the server, which keeps its own scope, leaves the body out.
        changes = {"method": "GET" if method == "HEAD" else method, "state": {"request_id": identifier}}
        inner = cast(HTTPScope, {**scope, **changes})

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, own = message["status"], list(message.get("headers", ()))
                names = {name.lower() for name, _ in own}
                defaults = [header for header in _DEFAULT_HEADERS.items() if header[0] not in names]
                message["headers"] = [*own, *defaults, (b"x-request-id", identifier.encode())]
            await send(message)

        entered = current_request.set(identifier)
        try:
            await app(inner, receive, send_with_headers)
        finally:
            # The template, since a path names a document.
            route, seconds = inner.get("path_template") or "-", time.perf_counter() - started
            fields = {"method": method, "route": route, "status": status, "milliseconds": round(seconds * 1000, 1)}
            _log.info("%s %s %d", method, route, status, extra={"fields": fields})
            observe(method, route, status, seconds)
            current_request.reset(entered)

    return envelope
