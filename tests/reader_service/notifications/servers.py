"""A mail server and a webhook on loopback ports, which keep what they are sent."""

import asyncio
import json
import socket
import threading
import time
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from aiosmtpd.smtp import SMTP


def eventually(find):
    """Gives the first result that is true."""
    deadline = time.monotonic() + 60
    while not (found := find()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


class Mail(NamedTuple):
    recipients: list[str]
    subject: str
    body: str
    headers: dict[str, str]


class MailServer:
    """It holds its port from the start, and refuses connections until `start`."""

    def __init__(self):
        self.socket, self.mails = socket.socket(), []
        self.socket.bind(("127.0.0.1", 0))
        self.url = f"mailto://127.0.0.1:{self.socket.getsockname()[1]}?from=docs@example.org"
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)

    def start(self):
        serving = self._loop.create_server(lambda: SMTP(self, hostname="test", loop=self._loop), sock=self.socket)
        # Playwright may have a loop running in the test's own thread.
        self._thread.start()
        asyncio.run_coroutine_threadsafe(serving, self._loop).result()
        return self

    def to(self, name):
        return [mail for mail in self.mails if mail.recipients == [f"{name}@example.org"]]

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("unknown@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = message_from_bytes(envelope.content, policy=policy.default)
        body = message.get_content().replace("\r\n", "\n")
        self.mails.append(Mail(envelope.rcpt_tos, str(message["subject"]), body, dict(message)))
        return "250 OK"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
        self._loop.close()
        self.socket.close()


@contextmanager
def webhook():
    """It has `posts` and `address`, and answers 404 under /gone."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            posted = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            is_gone = self.path.startswith("/gone")
            if not is_gone:
                server.posts.append(posted)
            self.send_response(404 if is_gone else 200)
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.address = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
