"""Turns what a provider says of a person into a user and a sign-in."""

import logging
import re
import time
import uuid
from collections.abc import Mapping
from itertools import count
from typing import Any

from sqlalchemy import Connection, insert, select, update

from reader_service.database.connection import Database
from reader_service.database.tables import identities, users
from reader_service.identity.accounts import name_key
from reader_service.identity.admins import has_admin
from reader_service.identity.attempts import Attempt, refusal, unavailable
from reader_service.identity.claims import Claims
from reader_service.identity.groups import MOST_MAPPED_GROUPS, map_groups
from reader_service.identity.model import GRANTS, User, Visitor
from reader_service.identity.sign_ins import start_sign_in
from site_builder.source.config import Oidc

_LONGEST_NAME = 56
_log = logging.getLogger(__name__)


class SingleSignOn:
    def __init__(self, database: Database, settings: Oidc, client_secret: str) -> None:
        from reader_service.identity.provider import Provider  # Slow to import, and many services have none.

        self._database, self.provider = database, Provider(settings, client_secret)

    def finish(self, attempt: Attempt, state: str, code: str) -> Visitor:
        claims = self.provider.claims(attempt, state, code)
        # Never by name or address: either could be made to match someone else's account.
        key = {"issuer": claims.settings.issuer.rstrip("/"), "subject": str(claims.values["sub"])}
        mapped, groups = claims.grants(), claims.usable_groups()
        with self._database.write() as connection:
            known = connection.execute(select(identities).filter_by(**key)).first()
            # What a mapping gave, it takes back. What an operator gave stays.
            lost = set(known.mapped_grants.split()) - mapped if known else set()
            _require_decided(claims, lost, is_new=not known)
            user_id = known.user_id if known else _add_user(connection, claims.values)
            statement = (
                update(identities).filter_by(**key) if known else insert(identities).values(user_id=user_id, **key)
            )
            connection.execute(statement.values(mapped_grants=" ".join(sorted(mapped))))
            changes = {f"may_{grant}": grant in mapped for grant in mapped | lost}
            email = users.c.email if claims.email_is_unknown else claims.email
            connection.execute(update(users).filter_by(id=user_id).values(email=email, **changes))
            # Groups that the provider left out go too: that closes their areas, and blocks no sign-in.
            lost_groups = map_groups(connection, user_id, set(groups[:MOST_MAPPED_GROUPS]))
            user = User.of(connection.execute(select(users).filter_by(id=user_id)).one())
            if user.disabled:
                raise refusal(f"The user {user.name} is disabled.")
            visitor = start_sign_in(connection, user)
            # The provider may demote even the last admin: keeping one whom the company has removed would be worse.
            was_last_admin = "admin" in lost and not has_admin(connection)
        _log_shortfall(user, claims, lost)
        _log_groups(user, claims, lost_groups, len(groups))
        if was_last_admin:
            _log.error("%s was the last admin. Map another, or run `pressmark user grant NAME admin`.", user.name)
        return visitor


def _require_decided(claims: Claims, lost: set[str], *, is_new: bool) -> None:
    """A grant that cannot be checked is neither taken away nor used again."""
    undecided, who = claims.undecided_grants(), f"the subject {claims.values['sub']}"
    if lost & undecided and claims.has_too_many_groups:
        raise refusal(f"The grants of {who} cannot be checked. {claims.summary()}", groups_left_out=True)
    if claims.user_info_failed and (lost & undecided or (is_new and undecided and not claims.grants())):
        raise unavailable(f"the sign-in of {who} needs UserInfo. {claims.summary()}")


def _log_shortfall(user: User, claims: Claims, lost: set[str]) -> None:
    if lost:
        outcome = f"lost the grants {', '.join(sorted(lost))}"
    elif undecided := claims.undecided_grants():
        outcome = f"could not be checked for the grants {', '.join(sorted(undecided))}"
    elif not claims.grants():
        outcome = "matched no mapping"
    else:
        return
    _log.warning("The user %s signed in, and %s. %s", user.name, outcome, claims.summary())


def _log_groups(user: User, claims: Claims, lost: set[str], told: int) -> None:
    if lost:
        _log.warning("The user %s lost the groups %s. %s", user.name, ", ".join(sorted(lost)), claims.summary())
    if told > MOST_MAPPED_GROUPS:
        message = "The user %s has %d groups, and only the first %d count. Have the provider send fewer."
        _log.warning(message, user.name, told, MOST_MAPPED_GROUPS)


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
