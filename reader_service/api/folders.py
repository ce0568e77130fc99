"""The folders that the dialogs for a new or renamed note suggest."""

import posixpath
from itertools import accumulate

from litestar import Router, get

from reader_service.http.access import Access, AnyRequest
from reader_service.http.gate import served_view


def folder_routes() -> Router:
    @get("/", opt=Access.WRITE.rule, sync_to_thread=True)
    def folder_paths(request: AnyRequest) -> list[str]:
        """In navigation order, each before those inside it."""
        innermost = dict.fromkeys(path.rpartition("/")[0] for path in served_view(request).documents)
        names = (folder.split("/") for folder in innermost if folder)
        return list(dict.fromkeys(path for parts in names for path in accumulate(parts, posixpath.join)))

    return Router("/workspace/folders", route_handlers=[folder_paths], include_in_schema=False)
