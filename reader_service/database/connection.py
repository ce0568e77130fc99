"""Transactions. A database that cannot be reached is `unavailable`, whatever the driver calls it."""

import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event, exc

from reader_service.errors import ServiceError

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

    def close(self) -> None:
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
