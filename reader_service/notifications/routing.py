"""Gives each event its recipients. Whether one may read its notes is asked later, when the message is written."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import select

from reader_service.database.connection import Database
from reader_service.database.tables import users
from reader_service.identity.model import User
from reader_service.notifications.channels import Channel
from reader_service.outbox import rows as outbox
from reader_service.outbox.events import Event
from reader_service.outbox.rows import Entry

FOR_PUBLISHERS = ("review", "sync")


def route(
    database: Database, entries: Sequence[Entry], channels: Sequence[Channel], shared_kinds: Collection[str]
) -> None:
    """Without a channel the events are dropped, so that setting one up later sends no old news."""
    with database.write() as connection:
        people = [User.of(row) for row in connection.execute(select(users).where(users.c.email != ""))]
        for entry in entries:
            outbox.route(connection, entry, list(_recipients(entry.event, people, channels, shared_kinds)))


def is_for(event: Event, user: User) -> bool:
    if user.id == event.actor or user.reader is None:
        return False
    return {"read", "publish"} <= set(user.grants) if event.kind in FOR_PUBLISHERS else user.id == event.subject


def _recipients(
    event: Event, people: Sequence[User], channels: Sequence[Channel], shared_kinds: Collection[str]
) -> Iterator[tuple[str, str | None]]:
    for channel in channels:
        if not channel.is_shared:
            yield from ((channel.name, user.id) for user in people if is_for(event, user))
        elif event.kind in shared_kinds:
            yield channel.name, None
