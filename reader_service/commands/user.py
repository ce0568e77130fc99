import getpass
import sys
from collections.abc import Iterable
from typing import Annotated

from cyclopts import App, Parameter

from reader_service.commands.database import current_database
from reader_service.identity.accounts import Accounts
from reader_service.identity.model import GRANTS, Grant, User
from reader_service.identity.secrets import new_secret
from site_builder.cli.output import JsonFlag, report, say, show
from site_builder.diagnostics import Refused, error

user = App(help="Manage who may sign in to the service, and what they may do.")

GrantNames = Annotated[tuple[str, ...], Parameter(name="--grant", help="Any of read, write and publish, with commas.")]
StdinFlag = Annotated[bool, Parameter(help="Read the password from the first line of standard input.")]


@user.command
def add(name: str, /, *, grant: GrantNames = (), email: str = "", password_stdin: StdinFlag = False) -> None:
    """Add a user, with no grant unless you give some.

    It asks for the password on a terminal. Elsewhere it makes one up and prints it, once.

    Parameters
    ----------
    name
        What they sign in with, and the author's name in their commits.
    email
        The author's address in their commits.
    """
    grants = _grants(grant)
    with current_database() as database:
        typed = _typed_password(password_stdin)
        password = new_secret() if typed is None else typed
        _describe(Accounts(database).add(name, password, grants, email))
    if typed is None:
        show(f"password: {password}")


@user.command(name="list")
def list_(*, json: JsonFlag = False) -> None:
    """List the users and their grants."""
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
    """Shut a user out, and end their sign-ins and tokens."""
    with current_database() as database:
        _describe(Accounts(database).set_disabled(name, disabled=True))


@user.command
def enable(name: str, /) -> None:
    """Let a disabled user sign in again."""
    with current_database() as database:
        _describe(Accounts(database).set_disabled(name, disabled=False))


def _grants(typed: Iterable[str], *, required: bool = False) -> list[Grant]:
    names = {name for text in typed for name in text.lower().replace(",", " ").split()}
    if (unknown := names.difference(GRANTS)) or (required and not names):
        raise Refused(error("invalid", f'"{min(unknown, default="")}" is not a grant. Use read, write or publish.'))
    return [grant for grant in GRANTS if grant in names]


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
    return f"{account.name}  {','.join(account.grants) or 'no grants'}{'  disabled' if account.disabled else ''}"


def _describe(account: User) -> None:
    show(_row(account))
    if "read" not in account.grants:
        say(f"Without `read`, {account.name} can do nothing. `pressmark user grant NAME read` gives it.")
