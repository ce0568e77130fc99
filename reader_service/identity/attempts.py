"""A try at single sign-on, and the ways in which it fails."""

import hmac
import logging
import re
from dataclasses import dataclass, field

from reader_service.errors import ServiceError

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Attempt:
    """One try at signing in. All of it follows from a secret in the browser's cookie, so any replica can finish it."""

    secret: str = field(repr=False)
    redirect_uri: str

    def derived(self, purpose: str) -> str:
        return hmac.digest(self.secret.encode(), purpose.encode(), "sha256").hex()


def refusal(reason: str, **details: object) -> ServiceError:
    """The reason goes to the log alone."""
    _log.warning("A sign-in was refused. %s", reason)
    return ServiceError("unauthenticated", "The provider did not confirm who you are. Try again.", **details)


def unavailable(reason: str) -> ServiceError:
    _log.error("The identity provider failed: %s", reason)
    return ServiceError("unavailable", "The identity provider cannot be reached. Try again shortly.")


def error_code(told: object) -> str:
    """Only the code of an OAuth error is logged, since a provider's description may quote what it was sent."""
    return told if isinstance(told, str) and re.fullmatch("[a-z_]{1,40}", told) else "an error"
