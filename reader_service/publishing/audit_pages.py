"""The audit trail in pages: the database's entries, and between them the store's rollbacks and releases."""

import heapq
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import select

from reader_service.database.connection import Database
from reader_service.database.tables import audit
from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.documents.view import View
from reader_service.errors import ServiceError
from reader_service.identity.accounts import Accounts
from reader_service.publishing.audit import Entry
from reader_service.publishing.audit_reading import NEWEST_FIRST, AuditReading, AuditRow, listed_in
from reader_service.publishing.audit_versions import Versions, versions_told
from site_builder.snapshot.publications import Switch
from site_builder.workspace import Workspace

_ROWS_AT_ONCE = 201


class AuditPage(Struct):
    entries: list[Entry]
    """Newest first."""
    next_cursor: str | None


class _Place(NamedTuple):
    """In the order of the trail. A switch has the number of the last row before it."""

    row: int
    switch: int = 0


_Event = tuple[_Place, AuditRow | Switch]


class AuditTrail:
    def __init__(self, workspace: Workspace, database: Database, library: Library) -> None:
        self._workspace, self._database, self._library = workspace, database, library
        self._newest = lru_cache(1)(partial(listed_in, workspace))

    def page(self, scope: Scope, user_name: str, cursor: str | None, limit: int) -> AuditPage:
        is_admin = "admin" in Accounts(self._database).named(user_name).grants
        reading = self._reading(scope, user_name, is_admin=is_admin)
        switches = self._placed(reading.past.switches())
        end = None if cursor is None else self._place(cursor, reading, switches)
        earlier = [event for event in switches if end is None or event[0] < end]
        events = heapq.merge(self._rows(end), earlier, key=lambda event: event[0], reverse=True)
        judged = (
            (event, reading.switch(event) if isinstance(event, Switch) else reading.entry(event)) for _, event in events
        )
        found = list(islice(((event, entry) for event, entry in judged if entry), limit + 1))
        entries = [entry for _, entry in found[:limit]]
        if len(found) <= limit:
            return AuditPage(entries, None)
        # The gaps between numbers would count the hidden entries.
        last, _ = found[limit - 1]
        return AuditPage(entries, last.id if reading.is_narrowed or isinstance(last, Switch) else str(last.number))

    def versions(self, view: View, path: str, user_name: str) -> Versions:
        """Of one note, up to the view's snapshot. Raises if there are none."""
        versions = self._library.versions_in(view, path)
        return versions_told(self._database, self._reading(view.scope, user_name), view, path, versions)

    def _reading(self, scope: Scope, user_name: str, *, is_admin: bool = False) -> AuditReading:
        newest = self._newest(self._library.published().newest.internal)
        return AuditReading(self._workspace, self._library, newest, scope, user_name, is_admin=is_admin)

    def _placed(self, switches: tuple[Switch, ...]) -> list[_Event]:
        """Newest first."""
        last_row = select(audit.c.number).order_by(audit.c.number.desc()).limit(1)
        placed: list[_Event] = []
        with self._database.read() as connection:
            for switch in switches:
                row = connection.scalar(last_row.where(audit.c.published_at <= switch.switched_at.timestamp()))
                placed.append((_Place(row or 0, switch.number), switch))
        return sorted(placed, key=lambda event: event[0], reverse=True)

    def _place(self, cursor: str, reading: AuditReading, switches: list[_Event]) -> _Place:
        if cursor.isdecimal() and not reading.is_narrowed:
            return _Place(int(cursor))
        if place := next((place for place, switch in switches if switch.id == cursor), None):
            return place
        with self._database.read() as connection:
            row = connection.execute(NEWEST_FIRST.where(audit.c.id == cursor)).first()
        if row is None or reading.entry(row) is None:
            raise ServiceError("invalid", "This cursor leads nowhere. Begin again without one.")
        return _Place(row.number)

    def _rows(self, end: _Place | None) -> Iterator[_Event]:
        before = end.row + bool(end.switch) if end else None
        while True:
            query = NEWEST_FIRST if before is None else NEWEST_FIRST.where(audit.c.number < before)
            with self._database.read() as connection:
                rows = connection.execute(query.limit(_ROWS_AT_ONCE)).all()
            yield from ((_Place(row.number), row) for row in rows)
            if len(rows) < _ROWS_AT_ONCE:
                return
            before = rows[-1].number
