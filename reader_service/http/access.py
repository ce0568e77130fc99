"""The rule that each route states, as `opt=Access.READ.rule`. A route that states none is closed to everyone."""

from enum import Enum
from functools import cached_property
from typing import Any, cast

from litestar import Request
from litestar.handlers import BaseRouteHandler

from reader_service.identity.model import Grant, Visitor

AnyRequest = Request[Any, Any, Any]


class Access(Enum):
    OPEN = "open"
    SIGNED_IN = "signed_in"
    """A person, with or without grants. Never a token."""
    READ = "read"
    """Guests too."""
    WRITE = "write"
    PUBLISH = "publish"
    ADMIN = "admin"
    WRITE_OR_PUBLISH = "write or publish"
    """For what a reviewer needs, who may have no `write`."""

    @property
    def rule(self) -> dict[str, "Access"]:
        return {"access": self}

    @cached_property
    def grants(self) -> tuple[Grant, ...]:
        """Any one of them is enough."""
        if self is Access.WRITE_OR_PUBLISH:
            return "write", "publish"
        return () if self in (Access.OPEN, Access.SIGNED_IN) else (cast(Grant, self.value),)

    @staticmethod
    def of(handler: BaseRouteHandler) -> "Access | None":
        return handler.opt.get("access")


def visitor_of(request: AnyRequest) -> Visitor:
    """Whom the gate let in. An open route has none."""
    return cast(Visitor, request.scope["user"])


def user_id_of(request: AnyRequest) -> str:
    return visitor_of(request).user.id
