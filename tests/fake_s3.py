"""A stand-in for S3 on loopback, for the answers that a healthy server never gives.

It follows S3's REST reference: objects, listing, multipart uploads, and errors as XML, which HEAD leaves out.
"""

import hashlib
import threading
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

SECRETS = {
    "AWS_ACCESS_KEY_ID": "AKIAKEYOFTHETEST",
    "AWS_SECRET_ACCESS_KEY": "secret-of-the-test",
    "AWS_SESSION_TOKEN": "token-of-the-test",
}
_BLOCK = 16 * 1024


class FakeS3(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.objects, self.uploads, self.requests = {}, {}, Counter()
        self.before = lambda request: None
        """May wait, or give an error to answer with: a status, a code, and more XML."""
        self.bytes_per_second = None
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def settings(self):
        endpoint = f"http://127.0.0.1:{self.server_port}"
        return {"PRESSMARK_STORE_URL": "s3://bucket", "AWS_ENDPOINT_URL": endpoint, **SECRETS}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass

    def do_GET(self):
        url = urlsplit(self.path)
        self.key, self.query = unquote(url.path).removeprefix("/bucket/"), dict(parse_qsl(url.query, True))
        self.body = self._receive(int(self.headers.get("Content-Length", 0)))
        action = "LIST" if "list-type" in self.query else self.command
        self.server.requests[action] += 1
        if fault := self.server.before(self):
            self._refuse(*fault)
        else:
            getattr(self, f"_{action.lower()}")()

    do_HEAD = do_PUT = do_POST = do_DELETE = do_GET

    def _get(self):
        if (data := self.server.objects.get(self.key)) is None:
            self._refuse(404, "NoSuchKey")
        elif wanted := self.headers.get("Range"):
            first, last = map(int, wanted.removeprefix("bytes=").split("-"))
            part = data[first : last + 1]
            self._send(206, part, {"Content-Range": f"bytes {first}-{first + len(part) - 1}/{len(data)}"})
        else:
            self._send(200, data, {"ETag": _etag(data)})

    _head = _get

    def _list(self):
        found = "".join(
            f"<Contents><Key>{key}</Key><Size>{len(data)}</Size><ETag>{_etag(data)}</ETag>"
            "<LastModified>2025-01-01T00:00:00.000Z</LastModified></Contents>"
            for key, data in sorted(self.server.objects.items())
            if key.startswith(self.query.get("prefix", ""))
        )
        self._send(200, f"<ListBucketResult>{found}</ListBucketResult>".encode())

    def _put(self):
        if "uploadId" in self.query:
            self.server.uploads[self.key][int(self.query["partNumber"])] = self.body
        elif self.headers.get("If-None-Match") == "*" and self.key in self.server.objects:
            self._refuse(412, "PreconditionFailed")
            return
        else:
            self.server.objects[self.key] = self.body
        self._send(200, b"", {"ETag": _etag(self.body)})

    def _post(self):
        if "uploads" in self.query:
            self.server.uploads[self.key] = {}
            self._send(200, b"<InitiateMultipartUploadResult><UploadId>1</UploadId></InitiateMultipartUploadResult>")
        else:
            parts = self.server.uploads.pop(self.key)
            data = self.server.objects[self.key] = b"".join(parts[number] for number in sorted(parts))
            result = f"<CompleteMultipartUploadResult><ETag>{_etag(data)}</ETag></CompleteMultipartUploadResult>"
            self._send(200, result.encode())

    def _delete(self):
        (self.server.uploads if "uploadId" in self.query else self.server.objects).pop(self.key, None)
        self._send(204, b"")

    def _receive(self, size):
        blocks = []
        for start in range(0, size, _BLOCK):
            blocks.append(self.rfile.read(min(_BLOCK, size - start)))
            if self.server.bytes_per_second:
                time.sleep(len(blocks[-1]) / self.server.bytes_per_second)
        return b"".join(blocks)

    def _refuse(self, status, code, more=""):
        # S3 quotes the key and the token that it refuses.
        quoted = f"<AWSAccessKeyId>{self.headers['Authorization']}</AWSAccessKeyId>"
        quoted += f"<Token-0>{self.headers['X-Amz-Security-Token']}</Token-0>"
        xml = f'<?xml version="1.0" encoding="UTF-8"?>\n<Error><Code>{code}</Code>{more}{quoted}</Error>'
        self._send(status, xml.encode() if code else b"")

    def _send(self, status, body, headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)


def _etag(data):
    return f'"{hashlib.md5(data).hexdigest()}"'
