"""Turns what a provider says of a person into a user and a sign-in."""

import re
import time
import uuid
from collections.abc import Mapping
from itertools import count
from typing import Any

from sqlalchemy import Connection, insert, select, update

from reader_service.database.connection import Database
from reader_service.database.tables import identities, users
from reader_service.errors import ServiceError
from reader_service.identity.accounts import EMAIL, name_key
from reader_service.identity.model import GRANTS, User, Visitor
from reader_service.identity.provider import Attempt, Provider
from reader_service.identity.sign_ins import start_sign_in
from site_builder.source.config import Oidc

_LONGEST_NAME = 56


class SingleSignOn:
    def __init__(self, database: Database, provider: Provider) -> None:
        self._database, self.provider = database, provider

    def finish(self, attempt: Attempt, state: str, code: str) -> Visitor:
        claims, settings = self.provider.claims(attempt, state, code), self.provider.settings
        # Never by name or address: either could be made to match someone else's account.
        key = {"issuer": settings.issuer.rstrip("/"), "subject": str(claims["sub"])}
        mapped = mapped_grants(claims, settings)
        with self._database.write() as connection:
            known = connection.execute(select(identities).filter_by(**key)).first()
            user_id = known.user_id if known else _add_user(connection, claims)
            statement = (
                update(identities).filter_by(**key) if known else insert(identities).values(user_id=user_id, **key)
            )
            connection.execute(statement.values(mapped_grants=" ".join(sorted(mapped))))
            # What a mapping gave, it takes back. What an operator gave stays.
            lost = set(known.mapped_grants.split()) - mapped if known else set()
            changes = {f"may_{grant}": grant in mapped for grant in mapped | lost}
            connection.execute(update(users).filter_by(id=user_id).values(email=_verified_email(claims), **changes))
            user = User.of(connection.execute(select(users).filter_by(id=user_id)).one())
            if user.disabled:
                raise ServiceError("unauthenticated", "This account is disabled.")
            return start_sign_in(connection, user)


def mapped_grants(claims: Mapping[str, Any], settings: Oidc) -> set[str]:
    groups = claims.get(settings.groups_claim)
    names = [groups] if isinstance(groups, str) else groups if isinstance(groups, list) else []
    email = _verified_email(claims).lower()
    addresses = (email, f"*@{email.partition('@')[2]}") if email else ()
    return {
        *(grant for group, grants in settings.groups.items() if group in names for grant in grants),
        *(grant for address, grants in settings.emails.items() if address.lower() in addresses for grant in grants),
    }


def _verified_email(claims: Mapping[str, Any]) -> str:
    email = claims.get("email")
    is_verified = claims.get("email_verified") is True or claims.get("email_verified") == "true"
    return email if is_verified and isinstance(email, str) and EMAIL.fullmatch(email) else ""


def _add_user(connection: Connection, claims: Mapping[str, Any]) -> str:
    offered = (claims.get(name) for name in ("preferred_username", "email", "name", "sub"))
    cleaned = (re.sub(r"[^\w .@+'-]", "", str(name))[:_LONGEST_NAME].strip(" .@+'-") for name in offered if name)
    wanted = next(filter(None, cleaned), "user")
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    name = next(n for n in names if connection.scalar(select(users.c.id).filter_by(name_key=name_key(n))) is None)
    user_id, grants = uuid.uuid4().hex, {f"may_{grant}": False for grant in GRANTS}
    values = {"id": user_id, "name": name, "name_key": name_key(name), "email": "", "disabled": False}
    connection.execute(insert(users).values(created_at=time.time(), **values, **grants))
    return user_id
