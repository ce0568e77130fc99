from cyclopts import App

from reader_service.commands.database import current_database
from reader_service.identity.accounts import Accounts
from reader_service.identity.tokens import Token, Tokens
from site_builder.cli.durations import Duration
from site_builder.cli.output import JsonFlag, counted, report, say, show

token = App(help="Manage the read-only tokens with which agents act for a user.")


@token.command
def create(name: str, /, *, label: str = "", expires: Duration = None) -> None:
    """Print a new token for a user. It is shown this once.

    Parameters
    ----------
    name
        The user. The token reads what they read.
    label
        What it is for.
    expires
        After how long it stops working, such as 90d or 12h. By default, never.
    """
    with current_database() as database:
        user = Accounts(database).named(name)
        created, secret = Tokens(database).create(user, label, expires)
    show(secret)
    say(f"This is token {created.id} of {user.name}. It cannot be shown again.")
    if user.reader is None:
        say(f"It reads nothing until {user.name} has the grant `read` or `guest`.")


@token.command(name="list")
def list_(name: str | None = None, /, *, json: JsonFlag = False) -> None:
    """List the tokens, or one user's."""
    with current_database() as database:
        tokens = Tokens(database).all(None if name is None else Accounts(database).named(name))
    report((), json=json, tokens=tokens)
    if not json:
        show(*map(_row, tokens))


@token.command
def revoke(which: str, /) -> None:
    """End a token, from its next request on.

    Parameters
    ----------
    which
        Its id, or the token itself, or a user's name for all of theirs.
    """
    with current_database() as database:
        show(f"Revoked {counted(Tokens(database).revoke(which), 'token')}.")


def _row(listed: Token) -> str:
    ends = f"{'expired' if listed.expired else 'expires'} {listed.expires_at:%Y-%m-%d}" if listed.expires_at else ""
    used = f"last used {listed.last_used_at:%Y-%m-%d %H:%M} UTC" if listed.last_used_at else "never used"
    return "  ".join(
        filter(None, (listed.id, listed.user, f"created {listed.created_at:%Y-%m-%d}", ends, used, listed.label))
    )
