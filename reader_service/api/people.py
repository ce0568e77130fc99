"""What an admin does to accounts."""

import logging
from functools import partial

from litestar import Router, delete, get, post, put
from litestar.params import FromPath, JSONBody

from reader_service.api.passwords import password_routes
from reader_service.database.connection import Database
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.origin import Origin
from reader_service.identity.accounts import Accounts
from reader_service.identity.model import User
from reader_service.identity.password_links import IssuedLink, PasswordLinks
from reader_service.identity.people import Holding, People, Person
from reader_service.identity.schemas import AllPeople, Invitation, PasswordLink, PersonChange
from reader_service.identity.sign_ins import SignIns
from reader_service.shares.rows import revoke_all
from site_builder.workspace import Workspace

_log = logging.getLogger(__name__)


def people_routes(workspace: Workspace, database: Database, sign_ins: SignIns, origin: Origin) -> Router:
    passwords = workspace.config.service.password_sign_in
    accounts, people = Accounts(database, passwords=passwords), People(database)
    links = PasswordLinks(database, passwords=passwords)

    def shown(request: AnyRequest, link: IssuedLink) -> PasswordLink:
        return PasswordLink(people.with_id(link.user.id), link.url(origin.of(request)), link.expires_at)

    def set_disabled(request: AnyRequest, user_id: str, *, disabled: bool) -> Person:
        revoke_shares = partial(revoke_all, by=visitor_of(request).user.name)
        user = accounts.set_disabled(accounts.with_id(user_id).name, disabled=disabled, revoke_shares=revoke_shares)
        _record(request, "disabled" if disabled else "enabled", user)
        return people.with_id(user_id)

    @get("/", sync_to_thread=True, summary="List the users")
    def list_people() -> AllPeople:
        return AllPeople(people.all())

    @post("/", sync_to_thread=True, summary="Invite someone by a one-time link")
    def invite(request: AnyRequest, data: JSONBody[Invitation]) -> PasswordLink:
        link = links.invite(data.name.strip(), data.grants, data.email.strip(), data.groups)
        _record(request, "invited", link.user)
        return shown(request, link)

    @get("/{user_id:str}", sync_to_thread=True, summary="One user")
    def person(user_id: FromPath[str]) -> Person:
        return people.with_id(user_id)

    @put("/{user_id:str}", sync_to_thread=True, summary="Set a user's grants, groups or address")
    def change(request: AnyRequest, user_id: FromPath[str], data: JSONBody[PersonChange]) -> Person:
        email = data.email and data.email.strip()
        _record(request, "changed", accounts.update(accounts.with_id(user_id).name, data.grants, email, data.groups))
        return people.with_id(user_id)

    @delete("/{user_id:str}", sync_to_thread=True, summary="Withdraw an invitation that was not accepted")
    def withdraw_invitation(request: AnyRequest, user_id: FromPath[str]) -> None:
        people.withdraw_invitation(user := accounts.with_id(user_id))
        _record(request, "withdrew the invitation of", user)

    @post("/{user_id:str}/disable", status_code=200, sync_to_thread=True, summary="Shut a user out")
    def disable(request: AnyRequest, user_id: FromPath[str]) -> Person:
        return set_disabled(request, user_id, disabled=True)

    @post("/{user_id:str}/enable", status_code=200, sync_to_thread=True, summary="Let a user sign in again")
    def enable(request: AnyRequest, user_id: FromPath[str]) -> Person:
        return set_disabled(request, user_id, disabled=False)

    @post("/{user_id:str}/reset-password", sync_to_thread=True, summary="Make a one-time link that sets a password")
    def reset_password(request: AnyRequest, user_id: FromPath[str]) -> PasswordLink:
        link = links.issue(accounts.with_id(user_id))
        _record(request, "made a password link for", link.user)
        return shown(request, link)

    @delete("/{user_id:str}/{holding:str}", sync_to_thread=True, summary="End a user's sign-ins, tokens or links")
    def revoke(request: AnyRequest, user_id: FromPath[str], holding: FromPath[Holding]) -> None:
        user = accounts.with_id(user_id)
        if holding == "shares":  # Each gets an entry in the audit trail.
            with database.write() as connection:
                revoke_all(connection, user.id, by=visitor_of(request).user.name)
        else:
            people.revoke(user, holding)
        _record(request, f"ended the {holding} of", user)

    handlers = [list_people, invite, person, change, withdraw_invitation, disable, enable, reset_password, revoke]
    for_admins = Router("/api/workspace/people", route_handlers=handlers, opt=Access.ADMIN.rule, tags=["People"])
    return Router("/", route_handlers=[for_admins, password_routes(links, sign_ins, origin)])


def _record(request: AnyRequest, action: str, user: User) -> None:
    """An admin can put anyone in any group, so the log keeps who did."""
    fields = {"grants": user.grants, "groups": user.groups}
    _log.info("The admin %s %s %s.", visitor_of(request).user.name, action, user.name, extra={"fields": fields})
