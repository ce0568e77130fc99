"""Takes each watch through the audit trail, which has every publish, also those made while no service ran.

A watch holds the number of the last entry that it has been through, and its note's path in that entry's snapshot.
Notes are compared as their watcher sees them, so a change to a hidden note is no change.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, func, select, update

from reader_service.database.connection import Database
from reader_service.database.tables import audit, users, watches
from reader_service.documents.changes import differ
from reader_service.documents.library import Library
from reader_service.documents.renames import Renames
from reader_service.documents.scope import Scope
from reader_service.documents.view import View
from reader_service.errors import ServiceError
from reader_service.identity.accounts import name_key
from reader_service.identity.model import User
from reader_service.outbox import rows as outbox
from reader_service.outbox.events import Event, Page
from reader_service.publishing.audit import SYNC, commits_in
from site_builder.areas import Reader
from site_builder.diagnostics import Refused

_Row = Row[*tuple[Any, ...]]
_LOST = ("not_found", "unknown_snapshot", "damaged_store")
"""Waiting would not bring such a snapshot back."""
_BEHIND = select(func.min(watches.c.audit_number)).scalar_subquery()
_PUBLISHES = select(audit).where(audit.c.share_id.is_(None))


@dataclass(frozen=True)
class _Step:
    number: int
    """Of the last entry that a watch has been through after it."""
    snapshot_id: str
    at: float
    is_own: Callable[[User, str], bool] = lambda _user, _path: False
    operation_id: str | None = None


def follow_next_publish(database: Database, library: Library, content: str) -> bool:
    """Gives whether there was one. `content` is the vault's folder."""
    with database.read() as connection:
        entry = connection.execute(_PUBLISHES.where(audit.c.number > _BEHIND).order_by(audit.c.number).limit(1)).first()
    if entry:
        step = _Step(entry.number, entry.snapshot_id, entry.published_at, _owners(entry, content), entry.operation_id)
        _take(database, library, step, watches.c.audit_number < entry.number)
    return entry is not None


def follow_rollback(database: Database, library: Library) -> None:
    """Or its release. Neither has an entry: they only change which snapshot is served."""
    with database.read() as connection:
        snapshot_ids = set(connection.scalars(select(watches.c.snapshot_id).distinct()))
        last = connection.execute(_PUBLISHES.order_by(audit.c.number.desc()).limit(1)).first() if snapshot_ids else None
    if last is None:
        return
    published = library.published()
    # If the newest snapshot has no entry yet, a publish is under way.
    if last.snapshot_id == published.newest.internal and snapshot_ids != {published.internal}:
        elsewhere = (watches.c.audit_number >= last.number) & (watches.c.snapshot_id != published.internal)
        _take(database, library, _Step(last.number, published.internal, time.time()), elsewhere)


def _take(database: Database, library: Library, step: _Step, which: ColumnElement[bool]) -> None:
    with database.read() as connection:
        rows = connection.execute(select(watches).where(which)).all()
        watchers = select(users).where(users.c.id.in_(select(watches.c.user_id)))
        by_id = {row.id: User.of(row) for row in connection.execute(watchers)}
    # A snapshot that is pruned, damaged or held back cannot be opened. The next step takes in its changes.
    can_open = _view(library, Reader(), step.snapshot_id) is not None
    changed = list(_changed(library, rows, by_id, step.snapshot_id)) if can_open else []
    with database.write() as connection:
        _store(connection, step, changed, by_id)
        passed = {"audit_number": step.number} | ({"snapshot_id": step.snapshot_id} if can_open else {})
        connection.execute(update(watches).where(which).values(passed))


def _changed(
    library: Library, rows: Sequence[_Row], by_id: dict[str, User], snapshot_id: str
) -> Iterator[tuple[_Row, Page]]:
    @cache
    def comparison(reader: Reader, since: str) -> Callable[[str, bool], Page | None] | None:
        old, new = _view(library, reader, since), _view(library, reader, snapshot_id)
        return _Comparison(old, new).change if old and new else None

    for row in rows:
        reader = by_id[row.user_id].reader if row.user_id in by_id else None
        compare = comparison(reader, row.snapshot_id) if reader and row.snapshot_id != snapshot_id else None
        if compare and (page := compare(row.path, row.removed)):
            yield row, page


class _Comparison:
    def __init__(self, old: View, new: View) -> None:
        self._old, self._new, self._renames = old, new, Renames(old, new)

    def change(self, path: str, was_removed: bool) -> Page | None:
        old, new = self._old, self._new
        # A redirect finds a note that was renamed while it was hidden from this reader.
        if (before := old.documents.get(path) or old.moved_to(path)) is None:
            return Page(path) if was_removed and path in new.documents else None
        path = before.path
        after = new.documents.get(path) or new.moved_to(path) or self._renames.follow(path)
        if after is None:
            return Page(path, "removed")
        if after.superseded and not before.superseded:
            return Page(after.path, "superseded")
        if after.path != path:
            return Page(after.path, "moved")
        return Page(path) if differ(old, before, new, after) else None


def _view(library: Library, reader: Reader, snapshot_id: str) -> View | None:
    try:
        return library.view(Scope.of(reader), snapshot_id, history=True)
    except (ServiceError, Refused) as problem:
        if (problem.code if isinstance(problem, ServiceError) else problem.diagnostics[0].code) not in _LOST:
            raise
        return None


def _store(connection: Connection, step: _Step, changed: list[tuple[_Row, Page]], by_id: dict[str, User]) -> None:
    own_drafts = {
        (each.event.subject, page.path)
        for each in (outbox.unrouted(connection) if changed and step.operation_id else ())
        if each.event.operation_id == step.operation_id
        for page in each.event.pages
    }
    news: dict[str, dict[str, Page]] = {}
    for row, page in changed:
        is_news = not (step.is_own(by_id[row.user_id], page.path) or (row.user_id, page.path) in own_drafts)
        if _move(connection, row, page, step.at if is_news else None) and is_news:
            news.setdefault(row.user_id, {})[page.path] = page
    for user_id, pages in news.items():
        outbox.record(connection, Event("watched", tuple(pages.values()), subject=user_id))


def _move(connection: Connection, row: _Row, page: Page, changed_at: float | None) -> bool:
    """False if the watch has ended since it was read."""
    of_user = watches.c.user_id == row.user_id
    same = of_user & (watches.c.path == row.path) & (watches.c.audit_number == row.audit_number)
    if (current := connection.execute(select(watches).where(same)).first()) is None:
        return False
    values: dict[str, object] = {"path": page.path, "removed": page.change == "removed"}
    if changed_at:
        values |= {"changed_at": changed_at, "seen_in": current.seen_in if current.changed_at else row.snapshot_id}
    if page.change == "removed" or row.removed:
        values["seen_in"] = None  # One side of the differences is missing.
    if page.path != row.path:
        connection.execute(delete(watches).where(of_user, watches.c.path == page.path))
    connection.execute(update(watches).where(same).values(values))
    return True


def _owners(entry: _Row, content: str) -> Callable[[User, str], bool]:
    """Gives whether the change of the note at a vault path was a user's own."""
    # Whoever starts a sync brings in other people's changes. Settling a clash, an operation, is their own.
    asked = [] if entry.kind == SYNC and not entry.operation_id else [entry.publisher]
    committers: dict[str, list[tuple[str, str]]] = {}
    for commit in commits_in(entry):
        authors = [(name, commit.addresses.get(name, "")) for name in commit.authors]
        for file in commit.files:
            committers.setdefault(file.removeprefix(f"{content}/"), []).extend(authors)

    def is_own(user: User, path: str) -> bool:
        if path in committers and not asked:
            return bool(committers[path]) and all(_is_author(user, *author) for author in committers[path])
        return any(set(map(name_key, names)) == {name_key(user.name)} for names in (entry.authors, asked))

    return is_own


def _is_author(user: User, name: str, address: str) -> bool:
    return name_key(name) == name_key(user.name) or (bool(address) and address.casefold() == user.email.casefold())
