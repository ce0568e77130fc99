"""Signing in with a password, and the row that a cookie stands for."""

import time
from collections.abc import Callable, Iterable

from sqlalchemy import Connection, bindparam, delete, insert, select

from reader_service.database.connection import Database
from reader_service.database.tables import sign_ins, users
from reader_service.errors import ServiceError
from reader_service.identity.accounts import checked_hash, name_key, replace_password
from reader_service.identity.model import User, Visitor
from reader_service.identity.secrets import new_secret, password_matches, secret_hash
from reader_service.identity.throttle import Throttle

SIGN_IN_SECONDS = 12 * 3600

_SIGNED_IN = (
    select(users)
    .join(sign_ins)
    .where(sign_ins.c.secret_hash == bindparam("hash"), sign_ins.c.expires_at > bindparam("now"), ~users.c.disabled)
)


class SignIns:
    def __init__(self, database: Database, *, passwords: bool = True) -> None:
        self._database, self.takes_passwords = database, passwords
        # The tight limit is for a name at one address, so that a stranger cannot lock its owner out with a few tries.
        self._throttles = (Throttle(10, 300), Throttle(100, 300), Throttle(100, 300))

    def begin(self, name: str, password: str, address: str) -> Visitor:
        visitor = self._throttled(name, address, lambda: self._check(name, password, start_sign_in))
        if visitor is None:
            raise ServiceError("unauthenticated", "The name or the password is wrong.")
        return visitor

    def change_password(self, visitor: Visitor, current: str, new: str, address: str) -> None:
        """Ends the user's other sign-ins. A wrong `current` counts as a failed sign-in."""
        name = visitor.user.name

        def attempt() -> Visitor | None:
            password_hash = checked_hash(new)

            def replace(connection: Connection, user: User) -> Visitor:
                replace_password(connection, user.id, password_hash, kept_sign_in=secret_hash(visitor.sign_in or ""))
                return visitor

            return self._check(name, current, replace)

        if self.takes_passwords and not visitor.user.has_password:
            raise ServiceError("invalid", "You use single sign-on, and have no password here.", reason="no_password")
        if self._throttled(name, address, attempt) is None:
            raise ServiceError("invalid", "The current password is wrong.", reason="wrong_password")

    def visitor(self, secret: str, *, wait: bool = True) -> Visitor | None:
        row = self._database.first(_SIGNED_IN, {"hash": secret_hash(secret), "now": time.time()}, wait=wait)
        return Visitor(User.of(row), secret) if row else None

    def end(self, secret: str) -> None:
        with self._database.write() as connection:
            connection.execute(delete(sign_ins).where(sign_ins.c.secret_hash == secret_hash(secret)))

    def _throttled(self, name: str, address: str, attempt: Callable[[], Visitor | None]) -> Visitor | None:
        """`attempt` gives None for a wrong password."""
        require_passwords(self.takes_passwords)
        key = name_key(name)
        counted = list(zip(self._throttles, ((key, address), address, key), strict=True))
        for throttle, counted_key in counted:  # Before the check, or many tries at once would all pass.
            throttle.count(counted_key)
        try:
            visitor = attempt()
        except ServiceError:
            _take_back(counted)
            raise
        if visitor is not None:
            _take_back(counted)
        return visitor

    def _check(self, name: str, password: str, then: Callable[[Connection, User], Visitor]) -> Visitor | None:
        named = select(users).where(users.c.name_key == name_key(name), ~users.c.disabled)
        with self._database.read() as connection:
            row = connection.execute(named).first()
        if not password_matches(row.password_hash if row else None, password) or row is None:
            return None
        with self._database.write() as connection:
            # The password may have been changed while it was being checked.
            if connection.execute(named.where(users.c.password_hash == row.password_hash)).first() is None:
                return None
            return then(connection, User.of(row))


def require_passwords(are_on: bool) -> None:
    if not are_on:
        raise ServiceError("forbidden", "Passwords are turned off. Use single sign-on at /login.")


def start_sign_in(connection: Connection, user: User) -> Visitor:
    secret, now = new_secret(), time.time()
    connection.execute(delete(sign_ins).where(sign_ins.c.expires_at <= now))
    values = {"secret_hash": secret_hash(secret), "user_id": user.id, "expires_at": now + SIGN_IN_SECONDS}
    connection.execute(insert(sign_ins).values(values))
    return Visitor(user, secret)


def _take_back(counted: Iterable[tuple[Throttle, object]]) -> None:
    """Only a wrong password counts."""
    for throttle, key in counted:
        throttle.take_back(key)
