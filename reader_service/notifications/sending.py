"""Sends what is due on one channel. A row goes only after its message has, so a kill can repeat one and lose none."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import select

from reader_service.database.connection import Database
from reader_service.database.tables import users
from reader_service.documents.library import Library
from reader_service.identity.model import User
from reader_service.notifications.channels import Channel, mail_address
from reader_service.notifications.choices import choices_of, language_of
from reader_service.notifications.failures import Undelivered
from reader_service.notifications.messages import Words, Writer
from reader_service.notifications.news import News
from reader_service.notifications.routing import is_for
from reader_service.operations.background import log_failure
from reader_service.outbox import rows as outbox
from reader_service.outbox.events import Kind
from reader_service.outbox.rows import Entry
from site_builder.workspace import Workspace

GIVE_UP_SECONDS = 3 * 24 * 3600
"""Long enough for a server that fails on a Friday evening."""
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 2, 600
_UNWRITTEN = "The message could not be written. The service's log tells why."
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sender:
    workspace: Workspace
    database: Database
    library: Library
    words: Words
    channel: Channel

    def due(self) -> list[Entry]:
        with self.database.read() as connection:
            return outbox.due(connection, self.channel.name)

    def send(self, due: Sequence[Entry], is_stopping: Callable[[], bool]) -> None:
        """All of one kind for one recipient make one message."""
        batches: dict[tuple[str | None, Kind], list[Entry]] = {}
        for entry in due:
            batches.setdefault((entry.user_id, entry.event.kind), []).append(entry)
        for (user_id, kind), entries in batches.items():
            if is_stopping():
                return
            try:
                self._send(user_id, kind, entries)
            except Undelivered as failure:
                self._postpone(entries, str(failure))
            except Exception as problem:  # One message that cannot be written must not hold up those behind it.
                log_failure(self.channel.name, problem)
                self._postpone(entries, _UNWRITTEN)
            else:
                with self.database.write() as connection:
                    outbox.remove(connection, entries)

    def _send(self, user_id: str | None, kind: Kind, entries: Sequence[Entry]) -> None:
        from reader_service.notifications.delivery import deliver

        events, reader, address, language = [entry.event for entry in entries], None, None, ""
        if user_id is not None:
            with self.database.read() as connection:
                row = connection.execute(select(users).where(users.c.id == user_id)).first()
                muted, language = choices_of(connection, user_id).muted, language_of(connection, user_id)
            if row is None or kind in muted or (address := mail_address(row.email)) is None:
                return
            user = User.of(row)
            events, reader = [event for event in events if is_for(event, user)], user.reader
        if not events:
            return
        news = News(self.workspace, self.database, self.library, reader)
        if items := list(dict.fromkeys(item for event in events for item in news.items(event))):
            config = self.workspace.config
            message = Writer(config, self.words, language, self.channel.is_shared).message(kind, items)
            deliver(self.channel, config.site.name, *message, address)

    def _postpone(self, entries: Sequence[Entry], failure: str) -> None:
        now, given_up = time.time(), False
        # The same delay for all, so that they stay one message.
        doublings = min(max(entry.attempts for entry in entries), 16)
        due_at = now + min(_FIRST_RETRY_SECONDS * 2**doublings, _LONGEST_RETRY_SECONDS)
        with self.database.write() as connection:
            for entry in entries:
                is_too_old = now - entry.created_at > GIVE_UP_SECONDS
                outbox.postpone(connection, entry, None if is_too_old else due_at, failure)
                given_up |= is_too_old
        if given_up:
            _log.error("%s: a message was given up. %s", self.channel.name, failure)
        else:
            _log.warning("%s: a message will be tried again. %s", self.channel.name, failure)
