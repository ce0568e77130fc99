"""Users and their grants."""

import re
import time
import unicodedata
import uuid
from collections.abc import Iterable

from sqlalchemy import Connection, delete, exc, insert, select, update

from reader_service.database.connection import Database
from reader_service.database.tables import sign_ins, tokens, users
from reader_service.errors import ServiceError
from reader_service.identity.groups import checked_groups, require_few_enough
from reader_service.identity.model import GRANTS, Grant, User
from reader_service.identity.secrets import hash_password

SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 1024
_NAME = re.compile(r"\w(?:[\w .@+'-]{0,62}\w)?")
EMAIL = re.compile(r"[^\s<>@]+@[^\s<>@]+")


def name_key(name: str) -> str:
    """Names that look alike are one name."""
    return unicodedata.normalize("NFKC", name.strip()).casefold()


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self, name: str, password: str, grants: Iterable[Grant] = (), email: str = "", groups: Iterable[str] = ()
    ) -> User:
        name = unicodedata.normalize("NFC", name)
        if not _NAME.fullmatch(name):
            raise ServiceError(
                "invalid", "A name is up to 64 letters and digits, with spaces or . @ + ' - between them."
            )
        if email and not EMAIL.fullmatch(email):
            raise ServiceError("invalid", f"{email} is not an e-mail address.")
        require_few_enough(groups := checked_groups(groups))
        values = dict.fromkeys(map(_column, GRANTS), False) | dict.fromkeys(map(_column, grants), True)
        statement = insert(users).values(
            id=uuid.uuid4().hex,
            name=name,
            name_key=name_key(name),
            email=email,
            password_hash=_checked_hash(password),
            disabled=False,
            groups=sorted(groups),
            created_at=time.time(),
            **values,
        )
        try:
            with self._database.write() as connection:
                connection.execute(statement)
                return _named(connection, name)
        except exc.IntegrityError as problem:
            raise ServiceError("invalid", f"There is already a user {name}. Choose another name.") from problem

    def all(self) -> list[User]:
        with self._database.read() as connection:
            return [User.of(row) for row in connection.execute(select(users).order_by(users.c.name_key))]

    def named(self, name: str) -> User:
        with self._database.read() as connection:
            return _named(connection, name)

    def with_id(self, user_id: str) -> User:
        with self._database.read() as connection:
            return User.of(connection.execute(select(users).where(users.c.id == user_id)).one())

    def set_grants(self, name: str, grants: Iterable[Grant], *, held: bool) -> User:
        with self._database.write() as connection:
            return _change(connection, name, dict.fromkeys(map(_column, grants), held))

    def set_password(self, name: str, password: str) -> User:
        """Ends the user's sign-ins."""
        password_hash = _checked_hash(password)
        with self._database.write() as connection:
            user = _change(connection, name, {"password_hash": password_hash})
            connection.execute(delete(sign_ins).where(sign_ins.c.user_id == user.id))
            return user

    def set_disabled(self, name: str, *, disabled: bool) -> User:
        """Disabling ends the user's sign-ins and tokens for good."""
        with self._database.write() as connection:
            user = _change(connection, name, {"disabled": disabled})
            for table in (sign_ins, tokens) if disabled else ():
                connection.execute(delete(table).where(table.c.user_id == user.id))
            return user


def _column(grant: Grant) -> str:
    return f"may_{grant}"


def _checked_hash(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise ServiceError("invalid", f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters.")
    return hash_password(password)


def _named(connection: Connection, name: str) -> User:
    row = connection.execute(select(users).where(users.c.name_key == name_key(name))).first()
    if row is None:
        raise ServiceError("not_found", f"There is no user {name}. `pressmark user list` shows those that there are.")
    return User.of(row)


def _change(connection: Connection, name: str, values: dict[str, str | bool]) -> User:
    connection.execute(update(users).where(users.c.name_key == name_key(name)).values(values))
    return _named(connection, name)
