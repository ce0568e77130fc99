"""Which messages each user wants, and in which language."""

from typing import Literal

from msgspec import Struct
from sqlalchemy import Connection, insert, select, update

from reader_service.database.connection import Database
from reader_service.database.tables import notification_choices as stored
from reader_service.outbox.events import Kind


class Choices(Struct, frozen=True, forbid_unknown_fields=True):
    muted: frozenset[Kind] = frozenset()
    """The kinds of message that are not sent. The counts in the reader stay."""
    language: Literal["", "en", "zh"] = ""
    """Empty for the one that the user last read in."""


def choices_of(connection: Connection, user_id: str) -> Choices:
    row = connection.execute(select(stored).where(stored.c.user_id == user_id)).first()
    return Choices(frozenset(row.muted), row.language) if row else Choices()


def choose(connection: Connection, user_id: str, choices: Choices) -> None:
    _store(connection, user_id, muted=sorted(choices.muted), language=choices.language)


def language_of(connection: Connection, user_id: str) -> str:
    """Empty if it is not known."""
    row = connection.execute(select(stored).where(stored.c.user_id == user_id)).first()
    return str(row.language or row.reading_language) if row else ""


def note_reading_language(database: Database, user_id: str, language: str, default: str) -> None:
    """It writes only when the language has changed, since every page tells it."""
    with database.read() as connection:
        known = connection.scalar(select(stored.c.reading_language).where(stored.c.user_id == user_id))
    if language != (known or default):
        with database.write() as connection:
            _store(connection, user_id, reading_language=language)


def _store(connection: Connection, user_id: str, **values: object) -> None:
    if not connection.execute(update(stored).where(stored.c.user_id == user_id).values(values)).rowcount:
        defaults = {"user_id": user_id, "muted": [], "language": "", "reading_language": ""}
        connection.execute(insert(stored).values(defaults | values))
