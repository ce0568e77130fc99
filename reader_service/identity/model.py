"""A user, and a user as known to one request."""

from itertools import compress
from operator import attrgetter
from typing import Any, Literal, get_args

from msgspec import Struct
from sqlalchemy import Row

from site_builder.areas import Reader

Grant = Literal["read", "write", "publish", "guest", "admin"]
GRANTS: tuple[Grant, ...] = get_args(Grant)
_granted = attrgetter(*(f"may_{grant}" for grant in GRANTS))


class User(Struct, frozen=True):
    id: str
    name: str
    grants: tuple[Grant, ...]
    email: str = ""
    disabled: bool = False
    groups: tuple[str, ...] = ()
    """Sorted, each as `group_key` gives it."""
    has_password: bool = True

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> "User":
        grants = tuple(compress(GRANTS, _granted(row)))
        return cls(row.id, row.name, grants, row.email, row.disabled, tuple(row.groups), bool(row.password_hash))

    @property
    def is_admin(self) -> bool:
        return "admin" in self.grants and not self.disabled

    @property
    def reader(self) -> Reader | None:
        """None if the user reads nothing. With both `read` and `guest`, a user is a member."""
        is_member = "read" in self.grants
        may_read = (is_member or "guest" in self.grants) and not self.disabled
        return Reader(frozenset(self.groups), is_guest=not is_member) if may_read else None


class Visitor(Struct, frozen=True):
    user: User
    sign_in: str | None
    """The cookie's secret. None for a token."""

    def may(self, grant: Grant) -> bool:
        """Nobody writes or publishes without `read`, and a token can only read. A guest may read, if less."""
        grants = self.user.grants
        if grant in ("read", "guest"):
            return "read" in grants or "guest" in grants
        return grant in grants and self.sign_in is not None and (grant == "admin" or "read" in grants)
