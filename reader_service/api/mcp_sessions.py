"""The MCP SDK's side of the endpoint."""

from urllib.parse import urlsplit

from litestar import Request
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings

from reader_service.agents.mcp_tools import ToolContext, mcp_server
from reader_service.documents.answers import Answers
from reader_service.documents.library import Library
from reader_service.http.gate import scope_of
from reader_service.http.origin import Origin

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


def session_manager(library: Library, origin: Origin, largest_request: int) -> StreamableHTTPSessionManager:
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
    return server.session_manager


def _host_guard(service_url: str) -> TransportSecuritySettings:
    """A proxy may add the port to the name, or leave it out."""
    name = urlsplit(service_url).hostname
    names = [*_LOOPBACK, *([f"[{name}]" if ":" in name else name] if name else [])]
    hosts = [host for name in names for host in (name, f"{name}:*")]
    origins = [f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts]
    return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
