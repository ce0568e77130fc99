from typing import Annotated

from msgspec import Meta, Struct

from reader_service.identity.accounts import LONGEST_PASSWORD
from reader_service.identity.model import Grant, Visitor
from reader_service.identity.secrets import csrf_token


class Credentials(Struct):
    username: Annotated[str, Meta(max_length=256)]
    password: Annotated[str, Meta(max_length=LONGEST_PASSWORD)]


class SessionUser(Struct):
    id: str
    name: str
    grants: list[Grant]


class Session(Struct):
    user: SessionUser
    csrf_token: str

    @classmethod
    def of(cls, visitor: Visitor) -> "Session":
        assert visitor.sign_in
        user = visitor.user
        return cls(SessionUser(user.id, user.name, list(user.grants)), csrf_token(visitor.sign_in))
