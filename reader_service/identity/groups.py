"""Which groups a user may be given by hand, and which are taken from a provider."""

from collections.abc import Collection, Iterable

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


def require_few_enough(groups: Collection[str]) -> None:
    if len(groups) > MOST_GROUPS:
        message = f"A user can be given at most {MOST_GROUPS} groups, not {len(groups):,}."
        raise ServiceError("invalid", message, reason="too_many_groups", subject=MOST_GROUPS)
