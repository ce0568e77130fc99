"""Users as an admin sees them: with how they sign in, and what they hold that can be taken back."""

import time
from datetime import UTC, datetime
from typing import Any, Literal

from msgspec import Struct
from sqlalchemy import Row, Select, Table, delete, func, select

from reader_service.database.connection import Database
from reader_service.database.tables import identities, password_links, shares, sign_ins, tokens, users
from reader_service.errors import ServiceError
from reader_service.identity.model import User

Holding = Literal["sign-ins", "tokens", "shares", "password-link"]
_TABLES: dict[Holding, Table] = {
    "sign-ins": sign_ins,
    "tokens": tokens,
    "shares": shares,
    "password-link": password_links,
}


class Person(Struct, frozen=True):
    user: User
    single_sign_on: bool
    provider_groups: tuple[str, ...]
    """Those of the user's groups that the next single sign-on may take away."""
    link_expires_at: datetime | None
    sign_ins: int
    tokens: int
    shares: int

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> "Person":
        expires_at = row.link_expires_at and datetime.fromtimestamp(row.link_expires_at, UTC)
        provider_groups, counts = tuple(row.mapped_groups or ()), (row.sign_ins, row.tokens, row.shares)
        return cls(User.of(row), row.subject is not None, provider_groups, expires_at, *counts)

    @property
    def is_invited(self) -> bool:
        """Whether the invitation is still to be accepted."""
        return not (self.user.has_password or self.single_sign_on)


class People:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Person]:
        with self._database.read() as connection:
            return list(map(Person.of, connection.execute(_people().order_by(users.c.name_key))))

    def with_id(self, user_id: str) -> Person:
        with self._database.read() as connection:
            row = connection.execute(_people().where(users.c.id == user_id)).first()
        if row is None:
            raise ServiceError("not_found", "There is no such user.")
        return Person.of(row)

    def revoke(self, user: User, holding: Holding) -> None:
        table = _TABLES[holding]
        with self._database.write() as connection:
            connection.execute(delete(table).where(table.c.user_id == user.id))

    def withdraw_invitation(self, user: User) -> None:
        """Removes a user who never signed in. Anyone else has drafts and publishes in their name, so is disabled."""
        with self._database.write() as connection:
            row = connection.execute(_people().where(users.c.id == user.id)).first()
            if row and not Person.of(row).is_invited:
                message = f"{user.name} has joined, and cannot be removed. Disable them instead."
                raise ServiceError("invalid", message, reason="joined", subject=user.name)
            for table in _TABLES.values():
                connection.execute(delete(table).where(table.c.user_id == user.id))
            connection.execute(delete(users).where(users.c.id == user.id))


def _people() -> Select[*tuple[Any, ...]]:
    now = time.time()

    def live(table: Table, value: Any) -> Any:
        is_live = table.c.expires_at.is_(None) | (table.c.expires_at > now)
        return select(value).select_from(table).where(table.c.user_id == users.c.id, is_live).scalar_subquery()

    link = live(password_links, func.max(password_links.c.expires_at)).label("link_expires_at")
    counts = (live(table, func.count()).label(table.name) for table in (sign_ins, tokens, shares))
    return select(users, identities.c.subject, identities.c.mapped_groups, link, *counts).outerjoin(identities)
