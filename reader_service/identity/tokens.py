"""Read-only bearer tokens, for agents."""

import secrets
import time

from msgspec import Struct
from sqlalchemy import bindparam, delete, insert, select

from reader_service.database.connection import Database
from reader_service.database.tables import tokens, users
from reader_service.errors import ServiceError
from reader_service.identity.accounts import name_key
from reader_service.identity.model import User, Visitor
from reader_service.identity.secrets import new_secret, secret_hash
from reader_service.identity.throttle import Throttle

_PREFIX = "pmk_"
"""Lets a secret scanner, or a person, tell what it is."""
_HOLDER = select(users).join(tokens).where(tokens.c.secret_hash == bindparam("hash"), ~users.c.disabled)


class Token(Struct, frozen=True):
    id: str
    user: str
    label: str
    created_at: float


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._failures = Throttle(60, 60)

    def create(self, user: User, label: str = "") -> tuple[Token, str]:
        """The token and its secret, which cannot be had again."""
        if user.disabled:
            raise ServiceError("invalid", f"{user.name} is disabled. `pressmark user enable` undoes that.")
        token, secret = Token(secrets.token_hex(6), user.name, label, time.time()), new_secret(_PREFIX)
        values = {"id": token.id, "user_id": user.id, "label": label, "created_at": token.created_at}
        with self._database.write() as connection:
            connection.execute(insert(tokens).values(secret_hash=secret_hash(secret), **values))
        return token, secret

    def all(self, user: User | None = None) -> list[Token]:
        query = select(tokens, users.c.name).join(users).order_by(tokens.c.created_at)
        with self._database.read() as connection:
            rows = connection.execute(query.where(users.c.id == user.id) if user else query)
            return [Token(row.id, row.name, row.label, row.created_at) for row in rows]

    def revoke(self, which: str) -> int:
        """By id, by the token itself, or all of the user of that name. Gives how many."""
        owner = select(users.c.id).where(users.c.name_key == name_key(which))
        named = (tokens.c.id == which) | (tokens.c.secret_hash == secret_hash(which)) | tokens.c.user_id.in_(owner)
        with self._database.write() as connection:
            if not (count := connection.execute(delete(tokens).where(named)).rowcount):
                raise ServiceError("not_found", "There is no such token. `pressmark token list` shows their ids.")
        return count

    def visitor(self, secret: str, address: str) -> Visitor | None:
        """A good token passes however many bad ones came from its address: none can be guessed."""
        with self._database.read() as connection:
            row = connection.execute(_HOLDER, {"hash": secret_hash(secret)}).first()
        if row is None:
            self._failures.count(address)
            return None
        return Visitor(User.of(row), None)
