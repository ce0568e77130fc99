"""Why a message was not delivered.

What Apprise and the servers say can quote a password, a token or the message. So their words are only recognised,
and never passed on.
"""

import re
from collections.abc import Iterable

_REASONS = (
    (r"CERTIFICATE_VERIFY_FAILED", "The server's certificate is not trusted, or is for another name."),
    (r"STARTTLS extension not supported", "The server does not offer STARTTLS. Check the port and `mode`."),
    (r"AUTH extension not supported", "The server takes no password here. Use mailtos://, or give no password."),
    (r"\[SSL|SSLError", "No secure connection could be made. Check the scheme, the port and `mode`."),
    (r"Connection refused|actively refused", "The connection was refused. Check the host and the port."),
    (r"not known|name resolution|getaddrinfo|Failed to resolve|No address", "The host's name is not known."),
    (r"unreachable|No route to host", "The host cannot be reached from here."),
    (r"timed out|Timeout", "The server did not answer in time."),
    (r"\((53[045]), b", "The mail server refused the user or the password (SMTP {})."),
    (r"\{'.*': \(([45]\d\d), b", "The mail server refused the recipient (SMTP {})."),
    (r"\(([45]\d\d), b.*, '.*@.*'\)", "The mail server refused the sender (SMTP {}). Check `from`."),
    (r"\(([45]\d\d), b", "The mail server refused the message (SMTP {})."),
    (r"error=(40[134])\b", "The server answered HTTP {}. Check the URL and its token."),
    (r"error=(\d{3})\b", "The server answered HTTP {}."),
    (r"closed|reset|aborted", "The server closed the connection."),
)
_UNKNOWN = "The service did not accept the message. To see its answer, run `apprise -vvv --body test URL`."
_TELLING = re.compile(r"Exception|error=|Failed|refused")
"""Other records hold the message itself, whose words must not be taken for a reason."""


class Undelivered(Exception):
    """Its text may be logged and shown."""


def reason_in(records: Iterable[str]) -> str:
    told = "\n".join(record for record in records if _TELLING.search(record) and "Payload" not in record)
    found = (reason.format(*match.groups()) for sign, reason in _REASONS if (match := re.search(sign, told)))
    return next(found, _UNKNOWN)
