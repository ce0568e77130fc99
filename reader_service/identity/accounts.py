"""Users, their grants and their groups."""

import re
import time
import unicodedata
import uuid
from collections.abc import Callable, Iterable, Mapping

from sqlalchemy import Connection, delete, exc, insert, select, update

from reader_service.database.connection import Database
from reader_service.database.tables import password_links, shares, sign_ins, tokens, users
from reader_service.errors import ServiceError
from reader_service.identity.admins import require_another_admin
from reader_service.identity.groups import checked_groups, give_groups
from reader_service.identity.model import GRANTS, Grant, User
from reader_service.identity.secrets import hash_password
from site_builder.areas import group_key

SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 1024
LONGEST_EMAIL = 254
_NAME = re.compile(r"\w(?:[\w .@+'-]{0,62}\w)?")
EMAIL = re.compile(r"[^\s<>@]+@[^\s<>@]+")


def name_key(name: str) -> str:
    """Names that look alike are one name."""
    return unicodedata.normalize("NFKC", name.strip()).casefold()


def name_of(connection: Connection, user_id: str) -> str:
    """Empty if there is no such user."""
    return connection.scalar(select(users.c.name).where(users.c.id == user_id)) or ""


class Accounts:
    def __init__(self, database: Database, *, passwords: bool = True) -> None:
        """Without `passwords`, an admin who has only a password cannot take over from the last one."""
        self._database, self._passwords = database, passwords

    def add(
        self, name: str, password: str, grants: Iterable[Grant] = (), email: str = "", groups: Iterable[str] = ()
    ) -> User:
        password_hash = checked_hash(password)
        with self._database.write() as connection:
            return add_user(connection, name, password_hash, grants, email, groups)

    def all(self) -> list[User]:
        with self._database.read() as connection:
            return [User.of(row) for row in connection.execute(select(users).order_by(users.c.name_key))]

    def named(self, name: str) -> User:
        with self._database.read() as connection:
            return _named(connection, name)

    def with_id(self, user_id: str) -> User:
        with self._database.read() as connection:
            row = connection.execute(select(users).where(users.c.id == user_id)).first()
        if row is None:
            raise ServiceError("not_found", "There is no such user.")
        return User.of(row)

    def set_grants(self, name: str, grants: Iterable[Grant], *, held: bool) -> User:
        with self._database.write() as connection:
            return self._change(connection, name, dict.fromkeys(map(_column, grants), held))

    def change_groups(
        self, name: str, *, only: Iterable[str] | None = None, add: Iterable[str] = (), remove: Iterable[str] = ()
    ) -> User:
        """Starts from `only`, or else from the groups that the user has."""
        wanted, added = None if only is None else checked_groups(only), checked_groups(add)
        with self._database.write() as connection:
            user = _named(connection, name)
            groups, removed = added.union(user.groups if wanted is None else wanted), set(map(group_key, remove))
            # Passing over a mistyped name would leave the user in the group that was meant.
            if strangers := removed - groups:
                raise ServiceError("invalid", f"{user.name} is not in the group {min(strangers)!r}.")
            give_groups(connection, user.id, groups - removed, by_hand=added)
            return _named(connection, name)

    def update(
        self, name: str, grants: Iterable[Grant] | None, email: str | None, groups: Iterable[str] | None
    ) -> User:
        """Replaces each that is not None, all at once."""
        values: dict[str, str | bool] = {} if grants is None else {**_grant_columns(grants)}
        if email is not None:
            values["email"] = _checked_email(email)
        with self._database.write() as connection:
            if groups is not None:
                give_groups(connection, _named(connection, name).id, checked_groups(groups))
            return self._change(connection, name, values) if values else _named(connection, name)

    def set_password(self, name: str, password: str) -> User:
        """Ends the user's sign-ins."""
        password_hash = checked_hash(password)
        with self._database.write() as connection:
            replace_password(connection, _named(connection, name).id, password_hash)
            return _named(connection, name)

    def set_disabled(
        self, name: str, *, disabled: bool, revoke_shares: Callable[[Connection, str], object] | None = None
    ) -> User:
        """Disabling ends the user's sign-ins, tokens, share links and password link for good.

        `revoke_shares` gets the transaction and the user's id first, so that it can put them in the audit trail.
        """
        with self._database.write() as connection:
            user = self._change(connection, name, {"disabled": disabled})
            if disabled and revoke_shares:
                revoke_shares(connection, user.id)
            for table in (sign_ins, tokens, shares, password_links) if disabled else ():
                connection.execute(delete(table).where(table.c.user_id == user.id))
            return user

    def _change(self, connection: Connection, name: str, values: Mapping[str, str | bool]) -> User:
        before = _named(connection, name)
        connection.execute(update(users).where(users.c.id == before.id).values(values))
        after = _named(connection, name)
        if before.is_admin and not after.is_admin:
            require_another_admin(connection, before, passwords=self._passwords)
        return after


def add_user(
    connection: Connection,
    name: str,
    password_hash: str | None,
    grants: Iterable[Grant],
    email: str,
    groups: Iterable[str],
) -> User:
    name, user_id = unicodedata.normalize("NFC", name), uuid.uuid4().hex
    if not _NAME.fullmatch(name):
        message = "A name is up to 64 letters and digits, with spaces or . @ + ' - between them."
        raise ServiceError("invalid", message, reason="name")
    statement = insert(users).values(
        id=user_id,
        name=name,
        name_key=name_key(name),
        email=_checked_email(email),
        password_hash=password_hash,
        disabled=False,
        created_at=time.time(),
        **_grant_columns(grants),
    )
    try:
        connection.execute(statement)
    except exc.IntegrityError as problem:
        message = f"There is already a user {name}. Choose another name."
        raise ServiceError("invalid", message, reason="name_taken", subject=name) from problem
    give_groups(connection, user_id, checked_groups(groups))
    return _named(connection, name)


def checked_hash(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        message = f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters."
        raise ServiceError("invalid", message, reason="password_length")
    return hash_password(password)


def replace_password(connection: Connection, user_id: str, password_hash: str, *, kept_sign_in: str = "") -> None:
    """Ends the user's password link, and every sign-in except the one whose hash is `kept_sign_in`."""
    connection.execute(update(users).where(users.c.id == user_id).values(password_hash=password_hash))
    connection.execute(delete(sign_ins).where(sign_ins.c.user_id == user_id, sign_ins.c.secret_hash != kept_sign_in))
    connection.execute(delete(password_links).where(password_links.c.user_id == user_id))


def _column(grant: Grant) -> str:
    return f"may_{grant}"


def _grant_columns(held: Iterable[Grant]) -> dict[str, bool]:
    return dict.fromkeys(map(_column, GRANTS), False) | dict.fromkeys(map(_column, held), True)


def _checked_email(email: str) -> str:
    if len(email) > LONGEST_EMAIL:
        raise ServiceError("invalid", f"An e-mail address has at most {LONGEST_EMAIL} characters.", reason="email")
    if email and not (EMAIL.fullmatch(email) and email.isprintable()):
        raise ServiceError("invalid", f"{email} is not an e-mail address.", reason="email")
    return email


def _named(connection: Connection, name: str) -> User:
    row = connection.execute(select(users).where(users.c.name_key == name_key(name))).first()
    if row is None:
        raise ServiceError("not_found", f"There is no user {name}. `pressmark user list` shows those that there are.")
    return User.of(row)
