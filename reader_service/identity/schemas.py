from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from reader_service.identity.accounts import LONGEST_PASSWORD
from reader_service.identity.model import Grant, Visitor
from reader_service.identity.people import Person
from reader_service.identity.secrets import csrf_token
from reader_service.identity.tokens import LONGEST_LABEL, LONGEST_LIFE, Token

Password = Annotated[str, Meta(max_length=LONGEST_PASSWORD)]


class Credentials(Struct):
    username: Annotated[str, Meta(max_length=256)]
    password: Password


class PasswordChange(Struct):
    current_password: Password
    new_password: Password


class LinkSecret(Struct):
    secret: Annotated[str, Meta(max_length=256, description="What follows the # in the link.")]


class LinkPassword(LinkSecret):
    password: Password


class LinkHolder(Struct):
    name: str
    invited: bool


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


class AllPeople(Struct):
    items: list[Person]


class Invitation(Struct, forbid_unknown_fields=True):
    name: str
    grants: list[Grant]
    groups: list[str] = []
    email: str = ""


class PersonChange(Struct, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    grants: list[Grant] | None = None
    groups: list[str] | None = None
    email: str | None = None


class PasswordLink(Struct):
    person: Person
    url: str
    expires_at: datetime
