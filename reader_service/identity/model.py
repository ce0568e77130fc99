"""A user, and a user as known to one request."""

from typing import Any, Literal, get_args

from msgspec import Struct
from sqlalchemy import Row

Grant = Literal["read", "write", "publish"]
GRANTS: tuple[Grant, ...] = get_args(Grant)


class User(Struct, frozen=True):
    id: str
    name: str
    grants: tuple[Grant, ...]
    email: str = ""
    disabled: bool = False

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> "User":
        grants = tuple(grant for grant in GRANTS if getattr(row, f"may_{grant}"))
        return cls(row.id, row.name, grants, row.email, row.disabled)


class Visitor(Struct, frozen=True):
    user: User
    sign_in: str | None
    """The cookie's secret. None for a token."""

    def may(self, grant: Grant) -> bool:
        """Nothing is granted without `read`, and a token can only read."""
        grants = self.user.grants
        return "read" in grants and grant in grants and (grant == "read" or self.sign_in is not None)
