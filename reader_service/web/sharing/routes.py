"""What a share link leads to, and its preview."""

from typing import Any
from urllib.parse import urlencode

from litestar import Response, Router, get
from litestar.params import FromPath, FromQuery

from reader_service.http.access import Access, AnyRequest
from reader_service.http.downloads import file_response
from reader_service.http.gate import scope_of
from reader_service.http.origin import address_of
from reader_service.shares.model import SHARED
from reader_service.shares.renditions import Rendition
from reader_service.shares.service import Shares
from reader_service.web.sharing.pages import UNLISTED, SharedPages

_PREVIEW = "/workspace/shares/preview"


def sharing_routes(shares: Shares, pages: SharedPages) -> Router:
    @get(f"{SHARED}/{{secret:str}}", opt=Access.OPEN.rule, sync_to_thread=True)
    def shared_page(request: AnyRequest, secret: FromPath[str]) -> Response[str]:
        if (rendition := shares.open(secret, address_of(request))) is None:
            return pages.missing(request)
        return pages.note(request, rendition, f"{SHARED}/{secret}/")

    @get(f"{SHARED}/{{secret:str}}/{{attachment_id:str}}", opt=Access.OPEN.rule, sync_to_thread=True)
    def shared_file(request: AnyRequest, secret: FromPath[str], attachment_id: FromPath[str]) -> Response[Any]:
        return attachment(request, shares.open(secret, address_of(request)), attachment_id)

    @get(_PREVIEW, opt=Access.PUBLISH.rule, sync_to_thread=True)
    def preview(
        request: AnyRequest, path: FromQuery[str], snapshot: FromQuery[str | None] = None, file: FromQuery[str] = ""
    ) -> Response[Any]:
        """The page or, with `file`, one of its attachments."""
        rendition = shares.preview(scope_of(request), path, snapshot)
        if file:
            return attachment(request, rendition, file)
        own = f"{_PREVIEW}?{urlencode({'path': path, 'snapshot': rendition.note.view.snapshot_id})}"
        return pages.note(request, rendition, f"{own}&file=", framed=True)

    def attachment(request: AnyRequest, rendition: Rendition | None, attachment_id: str) -> Response[Any]:
        file = shares.file(rendition, attachment_id) if rendition else None
        return file_response(request, file.attachment, file.read, UNLISTED) if file else pages.missing(request)

    return Router("/", route_handlers=[shared_page, shared_file, preview])
