"""A user's groups. `users.groups` has them all, and `identities.mapped_groups` those that only the provider gave."""

from collections.abc import Iterable, Set

from sqlalchemy import Connection, select, update

from reader_service.database.tables import identities, users
from reader_service.errors import ServiceError
from site_builder.areas import EVERYONE, GROUP_NAME_RULE, group_key, is_group_name

MOST_GROUPS = 100
"""Given to one user by hand."""
MOST_MAPPED_GROUPS = 1000
"""Taken from a provider for one user, whose groups are read on every request."""
_QUOTED_LENGTH = 70


def checked_groups(names: Iterable[str]) -> set[str]:
    groups = set()
    for name in names:
        if not is_group_name(name):
            quoted = name[:_QUOTED_LENGTH]
            message = f"{quoted!r} cannot be a group. {GROUP_NAME_RULE}"
            raise ServiceError("invalid", message, reason="group_name", subject=quoted)
        if group_key(name) == EVERYONE:
            message = f"`{EVERYONE}` cannot be assigned. It is every user with the grant `read`."
            raise ServiceError("invalid", message, reason="group_everyone")
        groups.add(group_key(name))
    return groups


def give_groups(connection: Connection, user_id: str, groups: Set[str], *, by_hand: Set[str] = frozenset()) -> None:
    """Makes these the user's groups. Those that the provider gave stay the provider's, unless they are `by_hand`."""
    mapped = (_mapped_groups(connection, user_id) & groups) - by_hand
    if (count := len(groups - mapped)) > MOST_GROUPS:
        message = f"A user can be given at most {MOST_GROUPS} groups, not {count:,}."
        raise ServiceError("invalid", message, reason="too_many_groups", subject=MOST_GROUPS)
    _store(connection, user_id, groups, mapped)


def map_groups(connection: Connection, user_id: str, told: Set[str]) -> set[str]:
    """Puts these in place of what the provider told before. Gives the groups that the user lost."""
    before = set(connection.execute(select(users.c.groups).filter_by(id=user_id)).scalar_one())
    by_hand = before - _mapped_groups(connection, user_id)
    _store(connection, user_id, by_hand | told, told - by_hand)
    return before - by_hand - told


def _mapped_groups(connection: Connection, user_id: str) -> set[str]:
    return set(connection.scalar(select(identities.c.mapped_groups).filter_by(user_id=user_id)) or ())


def _store(connection: Connection, user_id: str, groups: Set[str], mapped: Set[str]) -> None:
    connection.execute(update(users).filter_by(id=user_id).values(groups=sorted(groups)))
    connection.execute(update(identities).filter_by(user_id=user_id).values(mapped_groups=sorted(mapped)))
