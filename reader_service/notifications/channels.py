"""Where messages can go. A URL holds secrets, so it comes from the environment, and goes by its variable's name."""

import re
from dataclasses import dataclass, field

from site_builder.diagnostics import Diagnostic, warning
from site_builder.environment import CHANNEL_URL, MAIL_URL, Environment

# Narrower than an account's address: a comma, a quote, % or ! could make a mail server see another recipient.
_MAILBOX = re.compile(r"[\w#$&'*+/=?^`{|}~.-]+", re.ASCII)
_DOMAIN = re.compile(r"[a-z0-9.-]+", re.IGNORECASE | re.ASCII)
_MEANT_AS_ONE = re.compile(r"PRESSMARK_\w*(MAIL|SMTP|CHAN|SLACK|TEAMS|FEISHU|LARK|HOOK|NOTIF)", re.IGNORECASE)


@dataclass(frozen=True)
class Channel:
    name: str
    url: str = field(repr=False)

    @property
    def is_shared(self) -> bool:
        """If not, it is the mail server, through which each person gets their own messages."""
        return self.name != MAIL_URL


def channels_in(environment: Environment) -> list[Channel]:
    names = filter(_names_a_channel, sorted(environment.values))
    return [Channel(name, url) for name in names if (url := environment.get(name).strip())]


def misnamed_in(environment: Environment) -> list[Diagnostic]:
    """A warning for each variable that looks like a channel's, and is none."""
    advice = f"Name it {MAIL_URL}, PRESSMARK_CHANNEL_URL or PRESSMARK_CHANNEL_NAME_URL."
    names = (name for name in sorted(environment.values) if _MEANT_AS_ONE.match(name) and not _names_a_channel(name))
    return [warning("unknown_variable", f"{name} is not read. {advice}") for name in names]


def _names_a_channel(name: str) -> bool:
    return name == MAIL_URL or bool(CHANNEL_URL.fullmatch(name))


def mail_address(email: str) -> str | None:
    """As a mail server takes it. None unless it is plainly the address of one mailbox."""
    mailbox, _, domain = email.partition("@")
    try:
        domain = domain.encode("idna").decode()
    except UnicodeError:
        return None
    is_plain = _MAILBOX.fullmatch(mailbox) and "=?" not in mailbox and _DOMAIN.fullmatch(domain)
    return f"{mailbox}@{domain}" if is_plain else None
