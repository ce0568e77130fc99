"""MCP over HTTP. It is a route like any other, so the gate checks the token and its grant on every call.

The SDK takes as long to import as the rest of the service, and much memory, so the first call starts it.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, cast

import anyio
from anyio.abc import TaskGroup, TaskStatus
from litestar import Litestar, Router, post
from litestar.concurrency import sync_to_thread
from litestar.types import ASGIApp

from reader_service.documents.library import Library
from reader_service.http.access import Access
from reader_service.http.origin import Origin

if TYPE_CHECKING:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager


class McpEndpoint:
    _tasks: TaskGroup

    def __init__(self, library: Library, origin: Origin, largest_request: int) -> None:
        self._library, self._origin, self._largest_request = library, origin, largest_request
        self._starting = anyio.Lock()
        self._handler: ASGIApp | None = None

    def routes(self) -> Router:
        @post("/", opt=Access.READ.rule, include_in_schema=False)
        async def mcp() -> ASGIApp:
            async with self._starting:
                self._handler = self._handler or await self._tasks.start(self._run_sessions)
            return cast(ASGIApp, self._handler)

        return Router("/mcp", route_handlers=[mcp])

    @asynccontextmanager
    async def running(self, _: Litestar) -> AsyncIterator[None]:
        async with anyio.create_task_group() as self._tasks:
            yield
            self._tasks.cancel_scope.cancel()

    async def _run_sessions(self, task_status: TaskStatus[object]) -> None:
        sessions = await sync_to_thread(self._new_sessions)
        async with sessions.run():
            task_status.started(sessions.handle_request)
            await anyio.sleep_forever()

    def _new_sessions(self) -> "StreamableHTTPSessionManager":
        from reader_service.api.mcp_sessions import session_manager

        return session_manager(self._library, self._origin, self._largest_request)
