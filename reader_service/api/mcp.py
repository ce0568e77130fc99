"""MCP over HTTP. It is a route like any other, so the gate checks the token and its grant on every call."""

from contextlib import AbstractAsyncContextManager
from typing import cast
from urllib.parse import urlsplit

from litestar import Litestar, Request, Router, post
from litestar.types import ASGIApp
from mcp.server.transport_security import TransportSecuritySettings

from reader_service.agents.mcp_tools import ToolContext, mcp_server
from reader_service.documents.answers import Answers
from reader_service.documents.library import Library
from reader_service.http.access import Access
from reader_service.http.gate import scope_of
from reader_service.http.origin import Origin

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


class McpEndpoint:
    def __init__(self, library: Library, origin: Origin, largest_request: int) -> None:
        def answers_for(context: ToolContext) -> Answers:
            # The SDK wraps the ASGI request that passed the gate in a request class of its own.
            assert context.request_context.request
            return Answers(library, scope_of(Request(context.request_context.request.scope)))

        server = mcp_server(answers_for)
        # The SDK makes its session manager only along with an app of its own, which is not used.
        server.streamable_http_app(
            stateless_http=True,
            json_response=True,
            max_request_body_size=largest_request,
            transport_security=_host_guard(origin.configured),
        )
        self._sessions = server.session_manager

    def routes(self) -> Router:
        @post("/", opt=Access.READ.rule, include_in_schema=False)
        async def mcp() -> ASGIApp:
            return cast(ASGIApp, self._sessions.handle_request)

        return Router("/mcp", route_handlers=[mcp])

    def running(self, _: Litestar) -> AbstractAsyncContextManager[None]:
        return self._sessions.run()


def _host_guard(service_url: str) -> TransportSecuritySettings:
    """A proxy may add the port to the name, or leave it out."""
    name = urlsplit(service_url).hostname
    names = [*_LOOPBACK, *([f"[{name}]" if ":" in name else name] if name else [])]
    hosts = [host for name in names for host in (name, f"{name}:*")]
    origins = [f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts]
    return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
