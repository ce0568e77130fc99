"""The pages that a user watches. The watch of a hidden note stays stored, but is not listed or counted."""

from datetime import UTC, datetime
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Row, delete, func, insert, select, true, update

from reader_service.database.connection import Database
from reader_service.database.tables import audit, watches
from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.documents.view import View
from reader_service.errors import ServiceError
from reader_service.identity.model import User
from reader_service.notifications.naming import named, named_if_removed
from site_builder.source.names import nfc

MOST_WATCHES = 1000


class Watch(Struct):
    path: str
    title: str
    url: str | None
    """None if the note is deleted."""
    changed_at: datetime | None
    """Of the last change that the user has not seen."""
    since: str | None
    """The snapshot before the first such change, unless the note has gone or come back."""


class WatchList(Struct):
    items: list[Watch]
    """Those that changed come first."""


class WatchState(Struct):
    changed: int = 0
    """How many of the user's pages have."""
    watched: bool = False
    unseen: bool = False
    """These two are of the page that was asked about."""


class Watches:
    def __init__(self, database: Database, library: Library) -> None:
        self._database, self._library = database, library

    def all(self, user: User) -> list[Watch]:
        found = self._matching(user, true())
        return sorted(found, key=lambda w: (-w.changed_at.timestamp() if w.changed_at else 0, w.title.casefold()))

    def state(self, user: User, path: str) -> WatchState:
        found = self._matching(user, watches.c.changed_at.is_not(None) | (watches.c.path == nfc(path)))
        own = next((watch for watch in found if watch.path == nfc(path)), None)
        return WatchState(sum(bool(watch.changed_at) for watch in found), bool(own), bool(own and own.changed_at))

    def add(self, user: User, path: str) -> None:
        view = self._view(user)
        if view is None or (document := view.whole.find(path)) is None:
            raise ServiceError("not_found", "This snapshot has no such document.")
        with self._database.write() as connection:
            paths = set(connection.scalars(select(watches.c.path).where(watches.c.user_id == user.id)))
            if document.path in paths:
                return
            if len(paths) >= MOST_WATCHES:
                message = f"You watch {MOST_WATCHES:,} pages, which is the limit. Stop watching some."
                raise ServiceError("invalid", message, reason="watch_limit", limit=MOST_WATCHES)
            row = {"user_id": user.id, "path": document.path, "snapshot_id": view.snapshot_id, "removed": False}
            newest = connection.scalar(select(func.max(audit.c.number))) or 0
            connection.execute(insert(watches).values(**row, audit_number=newest))

    def remove(self, user: User, path: str) -> None:
        view = self._view(user)
        document = view and view.whole.find(path)
        stored = document.path if document else nfc(path)
        with self._database.write() as connection:
            connection.execute(delete(watches).where(watches.c.user_id == user.id, watches.c.path == stored))

    def mark_seen(self, user: User, path: str | None) -> None:
        """Without a path, all that the user can see."""
        changed = self._matching(user, watches.c.changed_at.is_not(None))
        paths = [watch.path for watch in changed if path is None or watch.path == nfc(path)]
        if paths:
            with self._database.write() as connection:
                seen = update(watches).where(watches.c.user_id == user.id, watches.c.path.in_(paths))
                connection.execute(seen.values(changed_at=None, seen_in=None))

    def _view(self, user: User) -> View | None:
        return self._library.served(Scope.of(user.reader)) if user.reader else None

    def _matching(self, user: User, condition: ColumnElement[bool]) -> list[Watch]:
        with self._database.read() as connection:
            rows = connection.execute(select(watches).where(watches.c.user_id == user.id, condition)).all()
        view = self._view(user) if rows else None
        return [watch for row in rows if view and (watch := self._shown(view, row))]

    def _shown(self, view: View, row: Row[*tuple[Any, ...]]) -> Watch | None:
        found = named(view, row.path) or (named_if_removed(self._library, view, row.path) if row.removed else None)
        changed_at = datetime.fromtimestamp(row.changed_at, UTC) if row.changed_at else None
        since = None if view.scope.is_guest else row.seen_in
        return Watch(row.path, found.title, found.url or None, changed_at, since) if found else None
