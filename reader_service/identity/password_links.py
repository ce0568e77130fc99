"""One-time links that set a password: an invitation, or a reset. A user has at most one."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from reader_service.database.connection import Database
from reader_service.database.tables import identities, password_links, users
from reader_service.errors import ServiceError
from reader_service.identity.accounts import add_user, checked_hash, replace_password
from reader_service.identity.model import Grant, User, Visitor
from reader_service.identity.secrets import new_secret, secret_hash
from reader_service.identity.sign_ins import require_passwords, start_sign_in

LINK_PAGE = "/login/password"
INVITATION_LIFE = timedelta(days=7)
RESET_LIFE = timedelta(days=1)
"""Shorter, since it opens an account that is in use."""


class IssuedLink(NamedTuple):
    user: User
    secret: str
    expires_at: datetime

    def url(self, origin: str) -> str:
        """A browser sends no fragment, so the secret is not in a proxy's log either."""
        return f"{origin}{LINK_PAGE}#{self.secret}"


class PasswordLinks:
    def __init__(self, database: Database, *, passwords: bool = True) -> None:
        self._database, self._passwords = database, passwords

    def invite(self, name: str, grants: Iterable[Grant], email: str, groups: Iterable[str]) -> IssuedLink:
        require_passwords(self._passwords)
        with self._database.write() as connection:
            return _issue(connection, add_user(connection, name, None, grants, email, groups).id)

    def issue(self, user: User) -> IssuedLink:
        """Replaces an earlier link. The present password works until the link is used."""
        require_passwords(self._passwords)
        with self._database.write() as connection:
            return _issue(connection, user.id)

    def holder(self, secret: str) -> User:
        """Whose link it is. Asking does not use it up."""
        require_passwords(self._passwords)
        with self._database.read() as connection:
            return _holder(connection, secret)

    def redeem(self, secret: str, password: str) -> Visitor:
        """Sets the password, ends the link and the user's sign-ins, and starts a new one."""
        self.holder(secret)  # First, so that a stranger cannot make the service hash passwords.
        password_hash = checked_hash(password)
        with self._database.write() as connection:
            user = _holder(connection, secret)
            replace_password(connection, user.id, password_hash)
            return start_sign_in(connection, user)


def _issue(connection: Connection, user_id: str) -> IssuedLink:
    if (row := connection.execute(select(users).filter_by(id=user_id)).first()) is None:
        raise ServiceError("not_found", "There is no such user.")
    user = User.of(row)
    if user.disabled:
        raise ServiceError("invalid", f"{user.name} is disabled. Enable them first.", reason="disabled")
    if not user.has_password and connection.scalar(select(identities.c.subject).filter_by(user_id=user.id)):
        message = f"{user.name} uses single sign-on. A password would let them in after the provider shuts them out."
        raise ServiceError("invalid", message, reason="no_password")
    secret, now = new_secret(), time.time()
    expires_at = now + (RESET_LIFE if user.has_password else INVITATION_LIFE).total_seconds()
    stale = (password_links.c.user_id == user.id) | (password_links.c.expires_at <= now)
    connection.execute(delete(password_links).where(stale))
    values = {"secret_hash": secret_hash(secret), "user_id": user.id, "expires_at": expires_at}
    connection.execute(insert(password_links).values(values))
    return IssuedLink(user, secret, datetime.fromtimestamp(expires_at, UTC))


def _holder(connection: Connection, secret: str) -> User:
    is_valid = (password_links.c.secret_hash == secret_hash(secret)) & (password_links.c.expires_at > time.time())
    row = connection.execute(select(users).join(password_links).where(is_valid, ~users.c.disabled)).first()
    if row is None:
        raise ServiceError("not_found", "This link was used, has expired or was cancelled. Ask an admin for a new one.")
    return User.of(row)
