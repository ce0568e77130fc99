"""Responses that carry an author's own file. Their headers keep any script in it from running on our origin."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import Any
from urllib.parse import quote

from litestar import Response
from litestar.response import Stream

from reader_service.documents.raw import Raw
from reader_service.documents.view import View
from reader_service.http.access import AnyRequest
from reader_service.http.envelope import request_id
from reader_service.http.errors import Problem
from site_builder import media
from site_builder.diagnostics import Refused
from site_builder.snapshot.model import Attachment, sha256

_INERT = "default-src 'none'; script-src 'none'; form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
_SANDBOXED = f"sandbox; {_INERT}; style-src 'unsafe-inline'; img-src data:; font-src data:"
# Opened in a tab of its own, a player fetches the file again, and needs the cookie for that.
_PLAYER = f"sandbox allow-same-origin; {_INERT}; media-src 'self'"
# Chromium shows no PDF in a sandbox. Its viewer has an origin of its own.
_VIEWER = f"{_INERT}; object-src 'self'; style-src 'unsafe-inline'"
_POLICIES = {"image": _SANDBOXED, "audio": _PLAYER, "video": _PLAYER, "pdf": _VIEWER}
"""Any other kind is downloaded."""
_RANGE = re.compile(r"bytes=([0-9]{0,30})-([0-9]{0,30})", re.IGNORECASE)
_log = logging.getLogger(__name__)


def raw_response(view: View, source: Raw) -> Response[bytes]:
    headers = {
        "Content-Type": f"{source.media_type}; charset={source.charset}",
        "Content-Security-Policy": _SANDBOXED,
        "X-Snapshot-Id": view.snapshot_id,
        "X-Content-SHA256": sha256(source.data),
    }
    return Response(source.data, media_type=source.media_type, headers=headers)


def file_response(
    request: AnyRequest,
    attachment: Attachment,
    read: Callable[[range | None], Iterator[bytes]],
    more_headers: Mapping[str, str],
) -> Response[Any]:
    """`read` gives the chunks of a range or, for None, of the whole file."""
    kind, etag = media.kind(attachment.path), f'"{attachment.sha256}"'
    headers = {
        "Content-Security-Policy": _POLICIES.get(kind, _SANDBOXED),
        "Content-Disposition": _disposition("inline" if kind in _POLICIES else "attachment", attachment.path),
        "Content-Type": attachment.media_type,
        "Accept-Ranges": "bytes",
        "ETag": etag,
        **more_headers,
    }
    asked = request.headers
    wanted = _range(asked.get("range", ""), attachment.size) if asked.get("if-range", etag) == etag else None
    if wanted:
        headers["Content-Range"] = f"bytes {wanted.start}-{wanted.stop - 1}/{attachment.size}"
    elif wanted is not None:
        return _unsatisfiable(request, attachment.size)
    # A fault at the first chunk still gets its status. A later one ends the answer short of this length.
    headers["Content-Length"] = str(len(wanted) if wanted else attachment.size)
    rest = read(wanted)
    chunks = chain([next(rest, b"")], _logging_faults(rest))
    return Stream(chunks, status_code=206 if wanted else 200, headers=headers)


def _logging_faults(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """The error handler never sees what is raised once an answer has begun."""
    try:
        yield from chunks
    except (Refused, OSError) as problem:
        _log.error("%s", problem)
        raise


def _range(header: str, size: int) -> range | None:
    """None for the whole: HTTP lets a server ignore a header that is malformed or asks for several ranges."""
    match = _RANGE.fullmatch(header.strip())
    first, last = match.groups() if match else ("", "")
    if not (first or last) or (first and last and int(last) < int(first)):
        return None
    if first:
        return range(int(first), min(int(last) + 1, size) if last else size)
    return range(max(size - int(last), 0), size)


def _unsatisfiable(request: AnyRequest, size: int) -> Response[Problem]:
    message = f"The range is outside the attachment's {size:,} bytes."
    problem = Problem("invalid", message, request_id(request.scope), {"size": size})
    headers = {"Content-Range": f"bytes */{size}"}
    return Response(problem, status_code=416, media_type="application/json", headers=headers)


def _disposition(how: str, path: str) -> str:
    name = path.rpartition("/")[2]
    plain = re.sub(r"[^\w .()+,=@-]", "_", name, flags=re.ASCII)
    return f"{how}; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
