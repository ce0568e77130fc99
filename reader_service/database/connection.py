"""Transactions. A database that cannot be reached is `unavailable`, whatever the driver calls it."""

import logging
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Executable, Row, create_engine, event, exc

from reader_service.errors import ServiceError
from reader_service.waiting import WouldWait

DATABASE_FILE = "pressmark.db"
_BUSY_SECONDS = 10
_log = logging.getLogger(__name__)


class Database:
    def __init__(self, state: Path) -> None:
        self._file = state / DATABASE_FILE
        self._opened: tuple[int, int] | None = None
        url = URL.create("sqlite", database=str(self._file))
        self._engine = create_engine(
            url, connect_args={"timeout": _BUSY_SECONDS}, pool_size=16, max_overflow=-1, hide_parameters=True
        )
        event.listen(self._engine, "connect", _prepare)
        self._impatient_engine = create_engine(url, connect_args={"timeout": 0}, hide_parameters=True)
        event.listen(self._impatient_engine, "connect", _prepare)
        self._impatient: Connection | None = None

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Each statement sees all that was committed before it."""
        if self._opened and _identity(self._file) != self._opened:
            # Connections would go on with the old file, and its write-ahead log would corrupt any other.
            raise _unavailable(f"{self._file} was moved or replaced. Put it back, or restart the service.")
        try:
            with self._engine.connect() as connection:
                self._opened = self._opened or _identity(self._file)
                yield connection
        except exc.IntegrityError:
            raise
        except exc.DBAPIError as problem:
            raise _unavailable(problem.orig) from problem

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, durable when the block ends. Writers take turns, so what it reads stays true."""
        with self.read() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def first(
        self, query: Executable, parameters: Mapping[str, object], *, wait: bool = True
    ) -> Row[*tuple[Any, ...]] | None:
        """Only the event loop may ask without `wait`, and only a local file that is not busy answers it."""
        if wait:
            with self.read() as connection:
                return connection.execute(query, parameters).first()
        if not self._opened or _identity(self._file) != self._opened:
            raise WouldWait
        try:
            # Kept open, since taking a connection from a pool costs as much as the query.
            self._impatient = self._impatient or self._impatient_engine.connect()
            return self._impatient.execute(query, parameters).first()
        except exc.DBAPIError as problem:  # If it is more than a lock, the patient try will report it.
            self._close_impatient()
            raise WouldWait from problem

    def _close_impatient(self) -> None:
        if self._impatient:
            self._impatient.close()
        self._impatient = None

    def close(self) -> None:
        self._close_impatient()
        self._impatient_engine.dispose()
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


def _prepare(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # The driver would begin transactions too late, at the first change.
    for setting in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {setting}")
