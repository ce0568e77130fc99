"""Answers a GET from memory ahead of Litestar, whose routing and middleware would take as long as all the rest.

A route whose address ends in its one parameter offers this as `opt={SHORTCUT: function}`. The gate decides as for any
request. What is refused, fails, would wait or is not in memory goes the usual way, which has the errors.
"""

from collections.abc import Callable
from typing import cast

from litestar import Litestar, Request
from litestar.handlers import HTTPRouteHandler
from litestar.routes import HTTPRoute
from litestar.types import ASGIApp, Receive, Scope, Send

from reader_service.http.access import AnyRequest
from reader_service.http.gate import Gate

SHORTCUT = "shortcut"
Shortcut = Callable[[AnyRequest, str], ASGIApp | None]
"""Takes the request and the parameter, and changes nothing that a second try would see."""


def with_shortcuts(app: Litestar) -> ASGIApp:
    (gate,) = (each for each in app.middleware if isinstance(each, Gate))
    offers = [
        (route.path_format.partition("{")[0], route.path_format, handler)
        for route in app.routes
        if isinstance(route, HTTPRoute)
        for handler in route.route_handlers
        if SHORTCUT in handler.opt
    ]

    def attempt(scope: Scope, handler: HTTPRouteHandler, parameter: str) -> ASGIApp | None:
        request: AnyRequest = Request(cast(Scope, {**scope, "route_handler": handler, "state": {}}))
        shortcut: Shortcut = handler.opt[SHORTCUT]
        try:
            gate.check(request, wait=False)
            return shortcut(request, parameter)
        except Exception:
            return None

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "GET" and not scope["query_string"]:
            path = scope["path"]
            for start, template, handler in offers:
                if path.startswith(start) and (found := attempt(scope, handler, path.removeprefix(start))):
                    scope["path_template"] = template
                    return await found(scope, receive, send)
        return await app(scope, receive, send)

    return answer
