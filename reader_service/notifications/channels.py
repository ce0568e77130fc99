"""Where messages can go. A URL holds secrets, so it comes from the environment, and goes by its variable's name."""

import re
from dataclasses import dataclass, field

from site_builder.environment import CHANNEL_URL, MAIL_URL, Environment

# Narrower than an account's address: a comma, a quote, % or ! could make a mail server see another recipient.
_MAILBOX = re.compile(r"[\w#$&'*+/=?^`{|}~.-]+", re.ASCII)
_DOMAIN = re.compile(r"[a-z0-9.-]+", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Channel:
    name: str
    url: str = field(repr=False)

    @property
    def is_shared(self) -> bool:
        """If not, it is the mail server, through which each person gets their own messages."""
        return self.name != MAIL_URL


def channels_in(environment: Environment) -> list[Channel]:
    names = (name for name in sorted(environment.values) if name == MAIL_URL or CHANNEL_URL.fullmatch(name))
    return [Channel(name, url) for name in names if (url := environment.get(name).strip())]


def mail_address(email: str) -> str | None:
    """As a mail server takes it. None unless it is plainly the address of one mailbox."""
    mailbox, _, domain = email.partition("@")
    try:
        domain = domain.encode("idna").decode()
    except UnicodeError:
        return None
    is_plain = _MAILBOX.fullmatch(mailbox) and "=?" not in mailbox and _DOMAIN.fullmatch(domain)
    return f"{mailbox}@{domain}" if is_plain else None
