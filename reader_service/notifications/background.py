"""The threads that keep watches up to date and empty the outbox. Each channel has one, so none waits for another."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock, Timeout

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.notifications.channels import Channel, channels_in
from reader_service.notifications.following import follow_next_publish, follow_rollback
from reader_service.notifications.messages import Words
from reader_service.notifications.routing import route
from reader_service.notifications.sending import GIVE_UP_SECONDS, Sender
from reader_service.notifications.sync_troubles import announce_troubles
from reader_service.operations.background import Background
from reader_service.outbox import rows as outbox
from reader_service.publishing.publisher import is_publisher
from site_builder.workspace import Workspace

_POLL_SECONDS, _RETRY_SECONDS = 0.5, 10
_POINTER_SECONDS = 2
"""It may be in a bucket, so it is read less often."""
_TIDY_SECONDS = 3600
_KEPT_SECONDS = GIVE_UP_SECONDS + 7 * 24 * 3600
"""So that `doctor` tells for a week of what was given up."""
_SHUTDOWN_SECONDS = 0.2
"""A message that is cut off stays in the outbox."""


class Notifier:
    def __init__(self, workspace: Workspace, database: Database, library: Library, words: Words) -> None:
        self._workspace, self._database, self._library, self._words = workspace, database, library, words
        self._channels = channels_in(workspace.environment)
        self._senders = [self._sender(channel) for channel in self._channels]
        self._dispatcher = self._in_turn("notifications", self._dispatch)
        self._pointer_due_at = 0.0
        self._tidied_at: float | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        with ExitStack() as stack:
            stack.enter_context(self._dispatcher.running())
            for sender in self._senders:
                stack.enter_context(sender.running(_SHUTDOWN_SECONDS))
            yield

    def _dispatch(self) -> None:
        self._tidy()
        announce_troubles(self._workspace, self._database)
        # A publish's events are read before it is followed and routed after, since they tell whose pages are their own.
        with self._database.read() as connection:
            entries = outbox.unrouted(connection)
        try:
            self._follow()
        finally:
            if entries:
                route(self._database, entries, self._channels, self._workspace.config.notifications.shared)
                for sender in self._senders:
                    sender.wake()

    def _follow(self) -> None:
        content = self._workspace.config.content
        while not self._dispatcher.stopping and follow_next_publish(self._database, self._library, content):
            self._dispatcher.wake()  # For the events that it made.
        if time.monotonic() >= self._pointer_due_at:
            self._pointer_due_at = time.monotonic() + _POINTER_SECONDS
            follow_rollback(self._database, self._library)

    def _tidy(self) -> None:
        if not self._channels or (self._tidied_at and time.monotonic() - self._tidied_at < _TIDY_SECONDS):
            return
        with self._database.write() as connection:
            if self._tidied_at is None:  # The operator may have mended a setting.
                outbox.hasten(connection)
            outbox.forget(connection, time.time() - _KEPT_SECONDS, [channel.name for channel in self._channels])
        self._tidied_at = time.monotonic()

    def _sender(self, channel: Channel) -> Background:
        sender = Sender(self._workspace, self._database, self._library, self._words, channel)
        thread: Background = self._in_turn(channel.name, lambda: sender.send(sender.due(), lambda: thread.stopping))
        return thread

    def _in_turn(self, name: str, work: Callable[[], None]) -> Background:
        """Every worker process of the publishing host has these threads, and only one at a time may do the work."""
        lock = FileLock(self._workspace.state / "notifications" / f"{name}.lock")

        def chore() -> float:
            with suppress(Timeout), lock.acquire(blocking=False):
                if is_publisher(self._workspace, self._database):
                    work()
            return _POLL_SECONDS

        return Background(name, chore, _RETRY_SECONDS)
