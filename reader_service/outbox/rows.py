"""The outbox in the database. The caller holds the transaction.

An event begins as one row without a channel, so whoever records it need not know which channels there are. Routing
replaces that with a row for each recipient, which stays until it is sent or given up.
"""

import time
from collections.abc import Collection
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from reader_service.database.tables import outbox
from reader_service.outbox.events import Event

_AT_ONCE = 500


class Entry(NamedTuple):
    number: int
    user_id: str | None
    """None for a shared channel."""
    event: Event
    created_at: float
    attempts: int


class Backlog(NamedTuple):
    channel: str
    waiting: int
    given_up: int
    oldest_at: float | None
    """Of those that wait."""
    failure: str


def record(connection: Connection, event: Event) -> None:
    connection.execute(insert(outbox).values(event=msgspec.to_builtins(event), created_at=time.time()))


def unrouted(connection: Connection) -> list[Entry]:
    return _entries(connection, outbox.c.channel.is_(None))


def route(connection: Connection, entry: Entry, recipients: Collection[tuple[str, str | None]]) -> None:
    """Each recipient is a channel and, for mail, a user's id. Does nothing if the entry was routed meanwhile."""
    same = (outbox.c.number == entry.number) & (outbox.c.created_at == entry.created_at) & outbox.c.channel.is_(None)
    if connection.execute(delete(outbox).where(same)).rowcount and recipients:
        shared = {"event": msgspec.to_builtins(entry.event), "created_at": entry.created_at, "due_at": 0}
        connection.execute(insert(outbox), [shared | {"channel": name, "user_id": user} for name, user in recipients])


def due(connection: Connection, channel: str) -> list[Entry]:
    return _entries(connection, (outbox.c.channel == channel) & (outbox.c.due_at <= time.time()))


def remove(connection: Connection, entries: Collection[Entry]) -> None:
    connection.execute(delete(outbox).where(outbox.c.number.in_([entry.number for entry in entries])))


def postpone(connection: Connection, entry: Entry, due_at: float | None, failure: str) -> None:
    """None gives it up."""
    values = {"due_at": due_at, "attempts": entry.attempts + 1, "failure": failure}
    connection.execute(update(outbox).where(outbox.c.number == entry.number).values(values))


def hasten(connection: Connection) -> None:
    """Makes all that waits due at once."""
    connection.execute(update(outbox).where(outbox.c.due_at > 0).values(due_at=0))


def forget(connection: Connection, before: float, channels: Collection[str]) -> None:
    """Removes what is older than `before`, and was given up or waits for none of these channels."""
    is_hopeless = outbox.c.channel.is_not(None) & (outbox.c.due_at.is_(None) | outbox.c.channel.not_in(channels))
    connection.execute(delete(outbox).where(is_hopeless, outbox.c.created_at < before))


def backlogs(connection: Connection) -> list[Backlog]:
    waits = outbox.c.due_at.is_not(None)
    query = select(
        outbox.c.channel,
        func.count().filter(waits),
        func.count().filter(~waits),
        func.min(outbox.c.created_at).filter(waits),
        func.coalesce(func.max(outbox.c.failure).filter(waits), func.max(outbox.c.failure)),
    )
    rows = connection.execute(query.where(outbox.c.channel.is_not(None)).group_by(outbox.c.channel))
    return sorted(Backlog(*row) for row in rows)


def _entries(connection: Connection, condition: ColumnElement[bool]) -> list[Entry]:
    """Oldest first."""
    rows = connection.execute(select(outbox).where(condition).order_by(outbox.c.number).limit(_AT_ONCE))
    return [Entry(r.number, r.user_id, msgspec.convert(r.event, Event), r.created_at, r.attempts) for r in rows]
