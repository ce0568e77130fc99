from typing import Annotated

from msgspec import Meta, Struct

from reader_service.identity.accounts import LONGEST_PASSWORD
from reader_service.identity.model import Grant, Visitor
from reader_service.identity.secrets import csrf_token
from reader_service.identity.tokens import LONGEST_LABEL, LONGEST_LIFE, Token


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


class NewToken(Struct):
    label: Annotated[str, Meta(max_length=LONGEST_LABEL, pattern=r"^[^\x00-\x1f]*$")] = ""
    expires_in_days: Annotated[int, Meta(ge=1, le=LONGEST_LIFE.days)] | None = None


class CreatedToken(Struct):
    token: Token
    secret: str


class OwnTokens(Struct):
    items: list[Token]
