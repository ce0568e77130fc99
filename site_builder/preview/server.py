"""Serves the stage to browsers on this machine."""

import errno
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer
from typing import NamedTuple
from urllib.parse import quote, unquote

from site_builder import media
from site_builder.diagnostics import Refused, error
from site_builder.failures import explain
from site_builder.preview.pages import BLANK_PAGE, SCRIPT_URL, with_preview
from site_builder.preview.stage import Scene, Stage

_ADDRESS = "127.0.0.1"
# Any other name could be a web page's own, pointed at this machine to read the preview.
_LOCAL_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)
_CHANGES_URL = "/.pressmark/changes"
_HEARTBEAT_SECONDS = 15
_HTML, _TEXT = "text/html; charset=utf-8", "text/plain; charset=utf-8"
# Not from `mimetypes`, which on Windows reads the registry, where `.js` is often plain text that no browser will run.
_MEDIA_TYPES = {
    "css": "text/css",
    "js": "text/javascript",
    "json": "application/json",
    "md": _TEXT,
    "txt": _TEXT,
    "xml": "application/xml",
}


class PreviewServer(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, stage: Stage, port: int) -> None:
        """Takes the port at once. Requests wait until `serving`."""
        self.stage = stage
        try:
            super().__init__((_ADDRESS, port), _Handler)
        except OSError as problem:
            fault = "is in use" if problem.errno == errno.EADDRINUSE else f"cannot be used ({problem.strerror})"
            raise Refused(error("port_unavailable", f"Port {port} {fault}. Choose another with --port.")) from problem

    @property
    def url(self) -> str:
        site = self.stage.scene.site
        return f"http://{_ADDRESS}:{self.server_address[1]}{quote(site.base) if site else '/'}"

    @contextmanager
    def serving(self) -> Iterator[None]:
        threading.Thread(target=self.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield
        finally:
            self.shutdown()


class _Answer(NamedTuple):
    status: HTTPStatus
    media_type: str = _TEXT
    body: bytes = b""
    location: str = ""
    rest: Iterable[bytes] = ()
    """What follows `body`."""
    rest_size: int = 0


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def handle(self) -> None:
        with suppress(ConnectionError):  # A browser that reloads drops its requests.
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Requests would bury the diagnostics."""

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        if not _LOCAL_HOST.fullmatch(self.headers.get("Host", "")):
            self._send(_Answer(HTTPStatus.FORBIDDEN, body=b"The preview answers only as localhost or 127.0.0.1.\n"))
        elif path == _CHANGES_URL and self.command == "GET":
            self._announce_change(query)
        elif path == SCRIPT_URL:
            script = files("site_builder.preview").joinpath("reload.js").read_bytes()
            self._send(_Answer(HTTPStatus.OK, _MEDIA_TYPES["js"], script))
        else:
            self._send(_answer(self.server.stage, unquote(path, errors="replace"), query))

    do_HEAD = do_GET

    def _send(self, answer: _Answer) -> None:
        self._start(answer.status, answer.media_type)
        self.send_header("Content-Length", str(len(answer.body) + answer.rest_size))
        if answer.location:
            self.send_header("Location", answer.location)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(answer.body)
            self.wfile.writelines(answer.rest)

    def _announce_change(self, version: str) -> None:
        self._start(HTTPStatus.OK, "text/event-stream")
        self.end_headers()
        while not self.server.stage.wait_for_change(version, _HEARTBEAT_SECONDS):
            self.wfile.write(b":\n\n")  # Only a write shows that the browser has gone.
        self.wfile.write(b"data: reload\n\n")

    def _start(self, status: HTTPStatus, media_type: str) -> None:
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")


def _answer(stage: Stage, path: str, query: str) -> _Answer:
    try:
        return _look_up(stage, stage.scene, path, query)
    except (Refused, OSError) as problem:
        reasons = "".join(f"{found}\n" for found in explain(problem))
        return _Answer(HTTPStatus.INTERNAL_SERVER_ERROR, body=reasons.encode(errors="backslashreplace"))


def _look_up(stage: Stage, scene: Scene, path: str, query: str) -> _Answer:
    site = scene.site
    if site is None:
        return _Answer(HTTPStatus.SERVICE_UNAVAILABLE, _HTML, with_preview(BLANK_PAGE, scene))
    if path != site.base and path in ("/", site.base.rstrip("/")):
        return _Answer(HTTPStatus.FOUND, location=quote(site.base))
    if path.startswith(site.base):
        name = path.removeprefix(site.base) + ("index.html" if path.endswith("/") else "")
        if f"{name}/index.html" in site.files.names:
            return _Answer(HTTPStatus.FOUND, location=f"{quote(path)}/{query and '?'}{query}")
        if (attachment := site.files.attachments.get(name)) and not name.endswith(".html"):
            rest = iter(site.files.snapshot.chunks(attachment.sha256))
            start = _content(HTTPStatus.OK, name, next(rest, b""), scene)
            return start._replace(rest=rest, rest_size=attachment.size - len(start.body))
        if (content := stage.read(site, name)) is not None:
            return _content(HTTPStatus.OK, name, content, scene)
    return _content(HTTPStatus.NOT_FOUND, "404.html", site.files.read("404.html"), scene)


def _content(status: HTTPStatus, name: str, content: bytes, scene: Scene) -> _Answer:
    if name.endswith(".html"):
        return _Answer(status, _HTML, with_preview(content, scene))
    return _Answer(status, _MEDIA_TYPES.get(media.extension(name)) or media.media_type(name), content)
