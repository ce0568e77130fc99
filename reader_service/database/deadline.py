"""A deadline for PostgreSQL's answers, kept by the client. This is the only module that imports psycopg.

A frozen server enforces no `statement_timeout`, and its kernel still acknowledges, so TCP's timeouts never fire.
Silence alone may be a long statement or a wait for a lock, so a second connection asks the server which it is.
"""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from time import monotonic
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen

from reader_service.database.long_work import is_long_work

_QUIET_SECONDS = 3.0
_LONGEST_SECONDS = 90.0
"""A session that is stuck within a statement, as on a dead disk, looks busy. This is above `lock_timeout`."""
_RETRY_SECONDS = 1.0
# With keepalives, the server ends a session whose client it has lost, and so frees the writers' lock.
_SESSION = (
    "SET lock_timeout = '60s'; SET idle_in_transaction_session_timeout = '10min'; SET client_encoding = 'UTF8';"
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"
)
_IS_BUSY = "SELECT 1 FROM pg_stat_activity WHERE pid = %s AND wait_event_type IS DISTINCT FROM 'Client'"

Result = TypeVar("Result")


class _Silent(psycopg.OperationalError):
    def __init__(self) -> None:
        super().__init__("the server does not answer")


class Server:
    """Makes connections. While the server is silent, one caller at a time tries it and the others fail at once."""

    def __init__(self) -> None:
        self._parameters: dict[str, Any] = {}
        self._silent_at: float | None = None
        self._trying = threading.Lock()

    def connect(self, parameters: dict[str, Any]) -> "_Connection":
        self._parameters = parameters
        with self._new_connection() as connection:
            connection.execute(_SESSION)
            # A pooler gives the driver a made-up process id.
            ((pid,),) = connection.execute("SELECT pg_backend_pid()")
            connection.commit()
        connection.session = self, pid
        return connection

    def is_busy(self, pid: int) -> bool:
        """Whether that session has work in hand, and is not waiting for its client."""
        try:
            with self._new_connection() as connection, closing(connection):
                return connection.execute(_IS_BUSY, [pid]).fetchone() is not None
        except _Silent:
            return False
        except psycopg.Error:  # A refusal, such as for too many connections, is a sign of life.
            return True

    @contextmanager
    def _new_connection(self) -> Iterator["_Connection"]:
        with self._turn():
            try:
                yield _Connection.connect(**self._parameters)
            except psycopg.OperationalError as problem:
                # With several addresses, the error's class is that of the last one alone.
                if isinstance(problem, _Silent) or "connection timeout expired" in str(problem):
                    self._silent_at = monotonic()
                    raise _Silent from problem
                self._silent_at = None
                raise
            self._silent_at = None

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if (silent_at := self._silent_at) is None:
            yield
            return
        if monotonic() - silent_at < _RETRY_SECONDS or not self._trying.acquire(blocking=False):
            raise _Silent
        try:
            yield
        finally:
            self._trying.release()


class _Connection(psycopg.Connection[tuple[Any, ...]]):
    session: tuple[Server, int] | None = None
    """Whom to ask about a silence. Without it, the first silence ends the connection."""

    def wait(self, gen: PQGen[Result], *args: Any, **kwargs: Any) -> Result:
        """psycopg waits here for everything: statements, pings, fetches, commits and rollbacks."""
        try:
            return super().wait(self._watched(gen), *args, **kwargs)
        except _Silent:
            self.pgconn.finish()
            raise

    def _watched(self, exchange: PQGen[Result]) -> PQGen[Result]:
        """psycopg resumes this when the socket is ready, and ten times a second when it is not."""
        heard = asked = monotonic()
        is_lost = False
        try:
            wanted = next(exchange)
            while True:
                if ready := (yield wanted):
                    heard, asked, is_lost = monotonic(), monotonic(), False
                elif is_lost:  # Only after one more look, since the answer may have come while the server was asked.
                    raise _Silent
                elif monotonic() - asked > _QUIET_SECONDS:
                    is_lost, asked = not self._may_wait(monotonic() - heard), monotonic()
                wanted = exchange.send(ready)
        except StopIteration as end:
            result: Result = end.value
            return result

    def _may_wait(self, waited: float) -> bool:
        if self.session is None or (waited > _LONGEST_SECONDS and not is_long_work.get()):
            return False
        server, pid = self.session
        return server.is_busy(pid)
