"""Whether messages can be sent, and whether any are stuck. Nothing is sent."""

import time
from contextlib import closing, suppress

from sqlalchemy import inspect, select

from reader_service.backup.moving import has_local_database
from reader_service.database.connection import Database
from reader_service.database.tables import outbox, users
from reader_service.doctor.blockages import Findings
from reader_service.errors import ServiceError
from reader_service.notifications.channels import Channel, channels_in, mail_address, misnamed_in
from reader_service.notifications.failures import Undelivered
from reader_service.notifications.messages import NO_LINKS
from reader_service.outbox.rows import Backlog, backlogs
from site_builder.diagnostics import error, warning
from site_builder.environment import DATABASE_URL
from site_builder.workspace import Workspace

_OLD_SECONDS = 600
_NAMES_SHOWN = 5


def notifications(workspace: Workspace) -> Findings:
    yield from misnamed_in(workspace.environment)
    if not (channels := channels_in(workspace.environment)):
        yield "off"
        return
    from reader_service.notifications.delivery import check

    for channel in channels:
        try:
            check(channel)
        except Undelivered as failure:
            yield error("config_invalid", f"{channel.name}: {failure}")
        else:
            yield channel.name
    if not workspace.config.service.url:
        yield NO_LINKS
    with suppress(ServiceError):  # The check of the database tells of that.
        yield from _stored(workspace, channels)


def _stored(workspace: Workspace, channels: list[Channel]) -> Findings:
    url = workspace.environment.get(DATABASE_URL)
    if not (url or has_local_database(workspace)):
        return
    with closing(Database(workspace.state, url, read_only=True)) as database, database.read() as connection:
        if not inspect(connection).has_table(outbox.name):
            return
        stuck = backlogs(connection)
        people = connection.execute(select(users.c.name, users.c.email).where(~users.c.disabled)).all()
    for backlog in stuck:
        if backlog.channel in (channel.name for channel in channels):
            yield from _backlog(backlog)
    unreachable = sorted(name for name, email in people if mail_address(email) is None)
    if unreachable and not all(channel.is_shared for channel in channels):
        names = ", ".join(unreachable[:_NAMES_SHOWN]) + (", …" if len(unreachable) > _NAMES_SHOWN else "")
        yield f"no usable e-mail address for {names}"


def _backlog(backlog: Backlog) -> Findings:
    waited = time.time() - (backlog.oldest_at or time.time())
    why = backlog.failure or "Start `pressmark serve` on the host that publishes."
    if backlog.waiting and (backlog.failure or waited > _OLD_SECONDS):
        age = f"{waited / 60:,.0f} minutes" if waited >= 120 else "under 2 minutes"
        message = f"messages are waiting: {backlog.waiting:,}, the oldest for {age}."
        yield warning("messages_waiting", f"{backlog.channel}: {message} {why}")
    if backlog.given_up:
        yield warning("messages_given_up", f"{backlog.channel}: messages were given up: {backlog.given_up:,}. {why}")
