"""The yardstick for request rates: a handler that does nothing but answer. Run with a port."""

import socket
import sys

import uvicorn
from litestar import Litestar, get

_PAGE = b"x" * 25_000


@get("/", media_type="text/html")
async def page() -> bytes:
    return _PAGE


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", int(sys.argv[1]))) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = Litestar([page], logging_config=None)
        config = uvicorn.Config(app, log_config=None, access_log=False, server_header=False, ws="none")
        uvicorn.Server(config).run([listener])
