"""Keeps one admin. Writers take turns, so two who demote each other at once cannot both pass."""

from sqlalchemy import Connection, select

from reader_service.database.tables import identities, users
from reader_service.errors import ServiceError
from reader_service.identity.model import User


def has_admin(connection: Connection, *, passwords: bool = True) -> bool:
    """One who can sign in. An invitation that is never accepted would leave nobody in charge."""
    by_provider = users.c.id.in_(select(identities.c.user_id))
    can_sign_in = by_provider | users.c.password_hash.is_not(None) if passwords else by_provider
    admins = select(users.c.id).where(users.c.may_admin, ~users.c.disabled, can_sign_in)
    return connection.scalar(admins.limit(1)) is not None


def require_another_admin(connection: Connection, leaving: User, *, passwords: bool) -> None:
    """For the transaction that has just demoted or disabled `leaving`. The refusal undoes it."""
    if not has_admin(connection, passwords=passwords):
        message = f"{leaving.name} is the last admin. First give the grant `admin` to someone else who can sign in."
        raise ServiceError("invalid", message, reason="last_admin", subject=leaving.name)
