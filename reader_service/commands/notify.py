from cyclopts import App

from reader_service.commands.database import current_database
from reader_service.identity.accounts import Accounts
from reader_service.notifications.channels import channels_in, mail_address, misnamed_in
from reader_service.notifications.choices import language_of
from reader_service.notifications.failures import Undelivered
from reader_service.notifications.messages import NO_LINKS, Writer
from site_builder.cli.context import current_workspace
from site_builder.cli.output import JsonFlag, report, say, show
from site_builder.diagnostics import Refused, error
from site_builder.environment import MAIL_URL

notify = App(help="Try the channels through which people are notified.")


@notify.command
def test(name: str | None = None, /, *, json: JsonFlag = False) -> int:
    """Send a test message at once, and tell why if it fails.

    Parameters
    ----------
    name
        The user to whose e-mail address it goes. Without one, it goes to each shared channel.
    """
    # Slow to import, and a mistyped name imports every command.
    from reader_service.notifications.delivery import deliver
    from reader_service.web.wording import entries

    workspace = current_workspace()
    channels = [channel for channel in channels_in(workspace.environment) if channel.is_shared == (name is None)]
    warnings = misnamed_in(workspace.environment)
    if not channels:
        shared = "There is no shared channel. Set PRESSMARK_CHANNEL_URL or, to try mail, name a user."
        message = shared if name is None else f"There is no mail server. Set {MAIL_URL}."
        raise Refused(error("missing_secret", message), *warnings)
    if not workspace.config.service.url:
        warnings.append(NO_LINKS)
    address, language = (None, "") if name is None else _recipient(name)
    subject, body = Writer(workspace.config, dict(entries()), language).test()
    sent, failures = [], []
    for channel in channels:
        try:
            deliver(channel, workspace.config.site.name, subject, body, address)
        except Undelivered as failure:
            failures.append(error("undelivered", f"{channel.name}: {failure}"))
        else:
            sent.append(channel.name)
    report([*failures, *warnings], json=json, sent=sent)
    if not json:
        show(*(f"Sent to {address or each}." for each in sent))
        if name is None and workspace.environment.get(MAIL_URL):
            say("To try mail too, name a user.")
    return int(bool(failures))


def _recipient(name: str) -> tuple[str, str]:
    """The user's address and language."""
    with current_database() as database:
        user = Accounts(database).named(name)
        with database.read() as connection:
            language = language_of(connection, user.id)
    if (address := mail_address(user.email)) is None:
        message = f"{user.name} has no e-mail address that mail can be sent to. Set one on the People page."
        raise Refused(error("invalid", message))
    return address, language
