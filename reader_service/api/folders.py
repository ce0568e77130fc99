"""The folders that the dialogs for a new or renamed note suggest: those that the user may write in."""

from litestar import Router, get

from reader_service.http.access import Access, AnyRequest
from reader_service.http.gate import served_view
from site_builder.source.names import folders_above

_ANY_NOTE = "-.md"


def folder_routes() -> Router:
    @get("/", opt=Access.WRITE.rule, sync_to_thread=True)
    def folder_paths(request: AnyRequest) -> list[str]:
        """In navigation order, each before those inside it."""
        view = served_view(request)
        one_per_folder = {path.rpartition("/")[0]: path for path in view.documents}
        folders = dict.fromkeys(folder for path in one_per_folder.values() for folder in folders_above(path))
        return [folder for folder in folders if view.may_write(f"{folder}/{_ANY_NOTE}")]

    return Router("/workspace/folders", route_handlers=[folder_paths], include_in_schema=False)
