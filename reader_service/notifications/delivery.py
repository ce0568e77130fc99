"""Hands one message to Apprise. It is slow to import, so this module is imported only where there is a channel."""

import logging
from typing import Any

import apprise
from apprise.plugins.email import NotifyEmail

from reader_service.notifications.channels import Channel
from reader_service.notifications.failures import Undelivered, reason_in

_NOT_A_URL = "Apprise does not accept this URL. Compare it with Apprise's page for that service."
_NOT_MAIL = "This must be like mailtos://USER:PASSWORD@HOST?from=ADDRESS, with the user and password percent-encoded."
_WEB_ADDRESS = "For a webhook of your own, write jsons:// in place of https://, or json:// in place of http://."
_NO_SENDER = "It names no sender. Add from=ADDRESS, as in mailto://HOST:25?from=ADDRESS."

# Their records quote URLs. Apprise's are still made, since a call collects them and they tell why it failed.
logging.getLogger("apprise").propagate = False
logging.getLogger("apprise").setLevel(logging.DEBUG)
logging.getLogger("urllib3").setLevel(logging.ERROR)


def check(channel: Channel) -> None:
    """Raises Undelivered for a URL that cannot work. It connects to nothing."""
    _service(channel, "Pressmark")


def deliver(channel: Channel, sender: str, subject: str, body: str, address: str | None = None) -> None:
    """Raises Undelivered. `address` is the one recipient of a personal message."""
    service = _service(channel, sender)
    if not channel.is_shared:
        assert address
        # Set here, so that an address is never parsed as part of a URL, and nobody whom the URL names gets a copy.
        service.targets, service.cc, service.bcc = [(False, address)], set(), set()
    result = apprise.Apprise(service, asset=service.asset).notify(
        body, subject, body_format=apprise.NotifyFormat.TEXT, log_level=logging.DEBUG
    )
    with result:
        if not result:
            raise Undelivered(reason_in(entry.message for entry in result.logs()))


def _service(channel: Channel, sender: str) -> Any:
    # With a time limit of its own, Apprise would send from a thread that holds up the exit. Sockets still time out.
    asset = apprise.AppriseAsset(app_id=sender, app_desc=sender, async_mode=False, service_timeout=0)
    service = apprise.Apprise.instantiate(channel.url, asset=asset)
    if not (channel.is_shared or isinstance(service, NotifyEmail)):
        lacks_sender = channel.url.startswith("mailto") and "@" not in channel.url and "from=" not in channel.url
        raise Undelivered(_NO_SENDER if lacks_sender else _NOT_MAIL)
    if service is None:
        raise Undelivered(f"{_NOT_A_URL} {_WEB_ADDRESS}" if channel.url.startswith("http") else _NOT_A_URL)
    return service
