"""Read-only bearer tokens, for agents."""

import secrets
import time
from datetime import UTC, datetime, timedelta
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Row, bindparam, delete, insert, select, update

from reader_service.database.connection import Database
from reader_service.database.tables import tokens, users
from reader_service.errors import ServiceError
from reader_service.identity.accounts import name_key
from reader_service.identity.model import User, Visitor
from reader_service.identity.secrets import new_secret, secret_hash
from reader_service.identity.throttle import Throttle
from site_builder.source.config import Service

LONGEST_LIFE = timedelta(days=3650)
LONGEST_LABEL = 200
_PREFIX = "pmk_"
"""Lets a secret scanner, or a person, tell what it is."""
_NOTED_SECONDS = 60
"""Use is noted at most this often, since each note is a durable write."""
_HOLDER = (
    select(users, tokens.c.id.label("token_id"), tokens.c.last_used_at)
    .join(tokens)
    .where(tokens.c.secret_hash == bindparam("hash"), ~users.c.disabled)
    .where(tokens.c.expires_at.is_(None) | (tokens.c.expires_at > bindparam("now")))
)
_LISTED = select(tokens, users.c.name).join(users).order_by(tokens.c.created_at)


class Token(Struct, frozen=True):
    id: str
    user: str
    label: str
    created_at: datetime
    expires_at: datetime | None
    last_used_at: datetime | None
    expired: bool

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> "Token":
        expires_at, last_used_at = (t and datetime.fromtimestamp(t, UTC) for t in (row.expires_at, row.last_used_at))
        expired = row.expires_at is not None and row.expires_at <= time.time()
        created_at = datetime.fromtimestamp(row.created_at, UTC)
        return cls(row.id, row.name, row.label, created_at, expires_at, last_used_at, expired)


class Tokens:
    def __init__(self, database: Database, per_minute: int = Service().token_requests_per_minute) -> None:
        self._database = database
        self._failures, self._requests = Throttle(60, 60), Throttle(per_minute, 60)

    def create(self, user: User, label: str = "", life: timedelta | None = None) -> tuple[Token, str]:
        """The token and its secret, which cannot be had again."""
        if user.disabled:
            raise ServiceError("invalid", f"{user.name} is disabled. `pressmark user enable` undoes that.")
        if life is not None and not timedelta(0) < life <= LONGEST_LIFE:
            raise ServiceError("invalid", f"A token expires within {LONGEST_LIFE.days:,} days, or never.")
        if len(label) > LONGEST_LABEL:
            raise ServiceError("invalid", f"A token's label has at most {LONGEST_LABEL} characters. Shorten it.")
        token_id, secret, now = secrets.token_hex(6), new_secret(_PREFIX), time.time()
        values = {"id": token_id, "secret_hash": secret_hash(secret), "user_id": user.id, "label": label}
        expires_at = now + life.total_seconds() if life else None
        with self._database.write() as connection:
            connection.execute(insert(tokens).values(created_at=now, expires_at=expires_at, **values))
            return Token.of(connection.execute(_LISTED.where(tokens.c.id == token_id)).one()), secret

    def all(self, user: User | None = None) -> list[Token]:
        with self._database.read() as connection:
            rows = connection.execute(_LISTED.where(users.c.id == user.id) if user else _LISTED)
            return list(map(Token.of, rows))

    def revoke(self, which: str) -> int:
        """By id, by the token itself, or all of the user of that name. Gives how many."""
        owner = select(users.c.id).where(users.c.name_key == name_key(which))
        named = (tokens.c.id == which) | (tokens.c.secret_hash == secret_hash(which)) | tokens.c.user_id.in_(owner)
        return self._delete(named)

    def revoke_own(self, user: User, token_id: str) -> None:
        self._delete((tokens.c.id == token_id) & (tokens.c.user_id == user.id))

    def visitor(self, secret: str, address: str) -> Visitor | None:
        """A good token passes however many bad ones came from its address: none can be guessed."""
        now = time.time()
        with self._database.read() as connection:
            row = connection.execute(_HOLDER, {"hash": secret_hash(secret), "now": now}).first()
        if row is None:
            self._failures.count(address)
            return None
        self._requests.count(row.token_id)
        if (row.last_used_at or 0) <= now - _NOTED_SECONDS:
            with self._database.write() as connection:
                connection.execute(update(tokens).where(tokens.c.id == row.token_id).values(last_used_at=now))
        return Visitor(User.of(row), None)

    def _delete(self, condition: ColumnElement[bool]) -> int:
        with self._database.write() as connection:
            if not (count := connection.execute(delete(tokens).where(condition)).rowcount):
                raise ServiceError("not_found", "There is no such token. The list of tokens shows their ids.")
        return count
