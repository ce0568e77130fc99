"""The logo, the style sheets and the other files of the look, from the snapshot that is served."""

from functools import partial
from typing import Any

from litestar import Response, Router, get
from litestar.params import FromPath

from reader_service.documents.library import Library
from reader_service.http.access import Access, AnyRequest
from reader_service.http.downloads import file_response
from reader_service.http.gate import served_view
from reader_service.web.addresses import THEME
from site_builder.media import extension

_MEDIA_TYPES = {"css": "text/css; charset=utf-8", "ico": "image/vnd.microsoft.icon"}


def theme_file_routes(library: Library) -> Router:
    @get("/{path:path}", opt=Access.READ.rule, sync_to_thread=True)
    def theme_file(request: AnyRequest, path: FromPath[str]) -> Response[Any]:
        view = served_view(request)
        file = view.theme_file(path.removeprefix("/"))
        # Every page waits for these, and a change may show a minute late.
        headers = {"Cache-Control": "private, max-age=60"}
        headers["Content-Type"] = _MEDIA_TYPES.get(extension(path), file.media_type)
        return file_response(request, file, partial(library.read_theme_file, view, file.path), headers)

    return Router(THEME, route_handlers=[theme_file])
