import getpass
import sys
from collections.abc import Iterable
from functools import partial
from typing import Annotated

from cyclopts import App, Parameter

from reader_service.commands.database import current_database
from reader_service.identity.accounts import Accounts
from reader_service.identity.model import GRANTS, Grant, User
from reader_service.identity.people import People
from reader_service.identity.secrets import new_secret
from reader_service.shares.rows import revoke_all
from site_builder.cli.output import JsonFlag, report, say, show
from site_builder.diagnostics import Refused, error

user = App(help="Manage who may sign in to the service, and what they may do.")

GrantNames = Annotated[
    tuple[str, ...], Parameter(name="--grant", help="Any of read, write, publish, guest and admin, with commas.")
]
GroupNames = Annotated[tuple[str, ...], Parameter(negative=())]
StdinFlag = Annotated[bool, Parameter(help="Read the password from the first line of standard input.")]


@user.command
def add(
    name: str, /, *, grant: GrantNames = (), group: GroupNames = (), email: str = "", password_stdin: StdinFlag = False
) -> None:
    """Add a user, with no grant unless you give some.

    It asks for the password on a terminal. Elsewhere it makes one up and prints it, once.

    Parameters
    ----------
    name
        What they sign in with, and the author's name in their commits.
    group
        Their groups, which open areas. Repeat it, or use commas.
    email
        The author's address in their commits.
    """
    grants, names = _grants(grant), _groups(group)
    with current_database() as database:
        typed = _typed_password(password_stdin)
        password = new_secret() if typed is None else typed
        _describe(Accounts(database).add(name, password, grants, email, names))
    if typed is None:
        show(f"password: {password}")


@user.command(name="list")
def list_(*, json: JsonFlag = False) -> None:
    """List the users, with their grants and groups."""
    with current_database() as database:
        users = Accounts(database).all()
    report((), json=json, users=users)
    if not json:
        show(*map(_row, users))
        if not users:
            say("There are no users yet. Run `pressmark user add NAME --grant read`.")


@user.command(name="grant")
def grant_(name: str, /, grants: GrantNames) -> None:
    """Give a user grants. They count from the next request."""
    with current_database() as database:
        _describe(Accounts(database).set_grants(name, _grants(grants, required=True), held=True))


@user.command
def revoke(name: str, /, grants: GrantNames) -> None:
    """Take grants from a user, from the next request on."""
    with current_database() as database:
        _describe(Accounts(database).set_grants(name, _grants(grants, required=True), held=False))


@user.command
def groups(
    name: str | None = None,
    /,
    only: Annotated[GroupNames, Parameter(name=("--set", "--group"))] = (),
    *,
    add: GroupNames = (),
    remove: GroupNames = (),
    json: JsonFlag = False,
) -> None:
    """Show or change a user's groups. A change counts from the next request.

    Parameters
    ----------
    name
        The user. Without one, it lists every group with its members.
    only
        All the groups that they are to have, with commas. "" leaves none.
    add
        Groups to put them in.
    remove
        Groups to take them out of.
    """
    is_change = bool(only or add or remove)
    if name is None:
        if is_change:
            raise Refused(error("invalid", "Name the user, as in `pressmark user groups NAME --add GROUP`."))
        _list_groups(json=json)
        return
    with current_database() as database:
        accounts = Accounts(database)
        before = People(database).with_id(accounts.named(name).id)
        account = before.user
        if is_change:
            wanted = _groups(only) if only else None
            account = accounts.change_groups(name, only=wanted, add=_groups(add), remove=_groups(remove))
    report((), json=json, user=account.name, groups=account.groups)
    if not json:
        show(*account.groups)
        if not account.groups:
            say(f"{account.name} is in no group.")
        if returning := sorted({*before.provider_groups} - {*account.groups}):
            say(f"The next single sign-on brings back {', '.join(returning)}, unless the provider is changed too.")


@user.command
def passwd(name: str, /, *, password_stdin: StdinFlag = False) -> None:
    """Give a user a new password, as `add` does, and end their sign-ins."""
    with current_database() as database:
        accounts = Accounts(database)
        accounts.named(name)
        typed = _typed_password(password_stdin)
        password = new_secret() if typed is None else typed
        changed = accounts.set_password(name, password)
    show(f"{changed.name} has a new password and is signed out everywhere.")
    if typed is None:
        show(f"password: {password}")


@user.command
def disable(name: str, /) -> None:
    """Shut a user out, and end their sign-ins, tokens and share links."""
    with current_database() as database:
        _describe(Accounts(database).set_disabled(name, disabled=True, revoke_shares=partial(revoke_all, by="")))


@user.command
def enable(name: str, /) -> None:
    """Let a disabled user sign in again."""
    with current_database() as database:
        _describe(Accounts(database).set_disabled(name, disabled=False))


def _grants(typed: Iterable[str], *, required: bool = False) -> list[Grant]:
    names = {name for text in typed for name in text.lower().replace(",", " ").split()}
    if (unknown := names.difference(GRANTS)) or (required and not names):
        message = f'"{min(unknown, default="")}" is not a grant. Use read, write, publish, guest or admin.'
        raise Refused(error("invalid", message))
    return [grant for grant in GRANTS if grant in names]


def _groups(typed: Iterable[str]) -> list[str]:
    """Only commas part them, since a group's name may have spaces."""
    return [
        name.strip() for text in typed for name in text.replace("\N{FULLWIDTH COMMA}", ",").split(",") if name.strip()
    ]


def _list_groups(*, json: bool) -> None:
    with current_database() as database:
        users = Accounts(database).all()
    members: dict[str, list[str]] = {}
    for account in users:
        for group in account.groups:
            members.setdefault(group, []).append(account.name)
    members = dict(sorted(members.items()))
    report((), json=json, groups=members)
    if not json:
        show(*(f"{group}  {', '.join(names)}" for group, names in members.items()))
        if not members:
            say("Nobody is in a group yet. Run `pressmark user groups NAME --add GROUP`.")


def _typed_password(from_stdin: bool) -> str | None:
    """None if there is nobody to ask."""
    if from_stdin:
        return sys.stdin.readline().removeprefix("\ufeff").rstrip("\r\n")
    if not sys.stdin.isatty():
        return None
    try:
        password, again = getpass.getpass("Password: "), getpass.getpass("Again: ")
    except EOFError:
        raise KeyboardInterrupt from None
    if password != again:
        raise Refused(error("invalid", "The two passwords differ. Try again."))
    return password


def _row(account: User) -> str:
    in_groups = f"groups: {','.join(account.groups)}" if account.groups else ""
    columns = (account.name, ",".join(account.grants) or "no grants", in_groups, "disabled" if account.disabled else "")
    return "  ".join(filter(None, columns))


def _describe(account: User) -> None:
    show(_row(account))
    name, grants = account.name, set(account.grants)
    if "read" in grants:
        if "guest" in grants:
            say(f"With `read`, {name} is a member and no guest. `pressmark user revoke NAME read` changes that.")
    elif "guest" in grants:
        if grants & {"write", "publish"}:
            say(f"A guest neither writes nor publishes. {name} would need `read` for that.")
        if not account.groups:
            say(f"In no group, {name} reads only public notes. `pressmark user groups NAME --add GROUP` adds one.")
    else:
        may = "can only manage people" if "admin" in grants else "can do nothing"
        say(f"Without `read`, {name} {may}. `pressmark user grant NAME read` gives it.")
