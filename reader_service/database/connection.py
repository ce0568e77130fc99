"""Transactions. A database that cannot be reached is `unavailable`, whatever the driver calls it."""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, exc

from reader_service.database.engines import postgresql_engine, sqlite_engine
from reader_service.database.impatient import AnyRow, AnySelect, ImpatientReader
from reader_service.database.long_work import long_work
from reader_service.errors import ServiceError
from reader_service.waiting import WouldWait

DATABASE_FILE = "pressmark.db"
_TAKE_TURN = "SELECT pg_advisory_xact_lock(hashtext('pressmark:' || current_schema()))"
_CONNECTIONS = 12
"""To PostgreSQL, in use at once by one process."""
_CONNECTION_WAIT_SECONDS = 30
_log = logging.getLogger(__name__)


class Database:
    def __init__(self, state: Path, url: str = "", *, read_only: bool = False) -> None:
        """PostgreSQL at `url`, or else SQLite in the state folder."""
        self._file = state / DATABASE_FILE
        self._opened: tuple[int, int] | None = None
        self.is_local = not url
        self._engine = sqlite_engine(self._file, read_only=read_only) if self.is_local else postgresql_engine(url)
        self._impatient = ImpatientReader(self._file)
        self._free = threading.BoundedSemaphore(_CONNECTIONS)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Each statement sees all that was committed before it."""
        if self._opened and _identity(self._file) != self._opened:
            # Connections would go on with the old file, and its write-ahead log would corrupt any other.
            raise _unavailable(f"{self._file} was moved or replaced. Put it back, or restart the service.")
        try:
            with self._slot(), self._engine.connect() as connection:
                self._opened = self._opened or (_identity(self._file) if self.is_local else None)
                yield connection
        except exc.IntegrityError:
            raise
        except exc.DataError as problem:
            raise ServiceError("invalid", "The request holds a NUL, or a number that is too large.") from problem
        except exc.DBAPIError as problem:
            raise _unavailable(problem.orig) from problem

    @contextmanager
    def _slot(self) -> Iterator[None]:
        if self.is_local:
            yield
            return
        if not self._free.acquire(timeout=_CONNECTION_WAIT_SECONDS):
            raise _unavailable("every connection is in use")
        try:
            yield
        finally:
            self._free.release()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, durable when the block ends. Writers take turns, so what it reads stays true."""
        with self.read() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_local else _TAKE_TURN)
            yield connection
            connection.commit()

    def first(self, query: AnySelect, parameters: Mapping[str, object], *, wait: bool = True) -> AnyRow | None:
        """Only the event loop may ask without `wait`, and only a local file that is not busy answers it."""
        if wait:
            with self.read() as connection:
                return connection.execute(query, parameters).first()
        if not self._opened or _identity(self._file) != self._opened:
            raise WouldWait
        return self._impatient.first(query, parameters)

    @contextmanager
    def frozen(self) -> Iterator[Connection]:
        """Every statement sees one moment, and no writer waits."""
        with long_work(), self.read() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_local else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    def close(self) -> None:
        self._impatient.close()
        self._engine.dispose()


def _identity(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _unavailable(cause: object) -> ServiceError:
    _log.error("The database failed: %s", cause)
    return ServiceError("unavailable", "The database cannot be reached. Try again shortly.")
