"""A user's watched pages, and which messages they want. A token has neither."""

from litestar import Router, delete, get, post, put
from litestar.params import JSONBody
from msgspec import Struct

from reader_service.api.parameters import Path
from reader_service.database.connection import Database
from reader_service.documents.addresses import API
from reader_service.http.access import Access, AnyRequest, user_id_of, visitor_of
from reader_service.http.openapi import refusing
from reader_service.notifications.choices import Choices, choices_of, choose
from reader_service.notifications.watches import Watches, WatchList


class Seen(Struct, forbid_unknown_fields=True):
    path: str | None = None
    """Without it, every watched page."""


def watch_routes(watches: Watches) -> Router:
    @get("/", sync_to_thread=True, summary="List the pages that you watch")
    def list_watches(request: AnyRequest) -> WatchList:
        return WatchList(watches.all(visitor_of(request).user))

    @put("/", opt=refusing("not_found"), status_code=204, sync_to_thread=True, summary="Watch a page")
    def watch(request: AnyRequest, path: Path) -> None:
        watches.add(visitor_of(request).user, path)

    @delete("/", sync_to_thread=True, summary="Stop watching a page")
    def unwatch(request: AnyRequest, path: Path) -> None:
        watches.remove(visitor_of(request).user, path)

    @post("/seen", status_code=204, sync_to_thread=True, summary="Mark a watched page's changes as seen")
    def mark_seen(request: AnyRequest, data: JSONBody[Seen]) -> None:
        watches.mark_seen(visitor_of(request).user, data.path)

    handlers = [list_watches, watch, unwatch, mark_seen]
    return Router(f"{API}/watches", route_handlers=handlers, opt=Access.SIGNED_IN.rule, tags=["Notifications"])


def choice_routes(database: Database) -> Router:
    @get("/", sync_to_thread=True, summary="Which messages you get")
    def read_choices(request: AnyRequest) -> Choices:
        with database.read() as connection:
            return choices_of(connection, user_id_of(request))

    @put("/", sync_to_thread=True, summary="Choose which messages you get")
    def write_choices(request: AnyRequest, data: JSONBody[Choices]) -> Choices:
        with database.write() as connection:
            choose(connection, user_id_of(request), data)
        return data

    handlers = [read_choices, write_choices]
    return Router(
        "/api/identity/notifications", route_handlers=handlers, opt=Access.SIGNED_IN.rule, tags=["Notifications"]
    )
