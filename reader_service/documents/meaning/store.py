"""One model's vectors on disk, by the hash of their section. Processes may share the folder, and it may be deleted."""

import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_FORMAT = 1
"""Raise it with any change to the table, or to how a section becomes vectors."""
_KEPT_DAYS = 7
_DAY = 24 * 3600
_LOCK_SECONDS = 60
_SCHEMA = """
    PRAGMA synchronous = OFF;
    PRAGMA auto_vacuum = FULL;
    CREATE TABLE IF NOT EXISTS sections (key BLOB PRIMARY KEY, used INTEGER, checksum INTEGER, windows BLOB);
"""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class VectorStore:
    """No method fails. What cannot be read is made again, and what cannot be written is served from memory."""

    def __init__(self, folder: Path, model_digest: str) -> None:
        self._folder, self._file = folder, folder / f"{model_digest}.v{_FORMAT}.sqlite"
        self._pruned_on = 0

    def read(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        found = {}
        with self._forgiving(), self._connected() as database:
            for key in keys:
                select = "SELECT checksum, CAST(windows AS BLOB) FROM sections WHERE key = ? AND windows NOT NULL"
                for checksum, windows in database.execute(select, (key,)):
                    if checksum == zlib.crc32(key + windows):
                        found[key] = windows
        return found

    def write(self, sections: Mapping[bytes, bytes]) -> None:
        rows = [(key, _today(), zlib.crc32(key + windows), windows) for key, windows in sections.items()]
        with self._forgiving(), self._connected() as database:
            database.executemany("INSERT OR REPLACE INTO sections VALUES (?, ?, ?, ?)", rows)

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Processes take turns to embed, so that together they use one core and do nothing twice."""
        with ExitStack() as stack:
            with suppress(OSError):  # A timeout is one too.
                stack.enter_context(FileLock(self._folder / "lock", timeout=_LOCK_SECONDS))
            yield

    def prune(self, in_use: Iterable[bytes]) -> None:
        """Once a day. Another process or a rollback may need the others, so they stay for some days."""
        if self._pruned_on == (today := _today()):
            return
        self._pruned_on = today
        with self._forgiving(), self._connected() as database:
            mark = "UPDATE sections SET used = ?1 WHERE key = ?2 AND used < ?1"
            database.executemany(mark, ((today, key) for key in in_use))
            database.execute("DELETE FROM sections WHERE used < ?", (today - _KEPT_DAYS,))
        for file in self._folder.glob("*.sqlite*"):
            with suppress(OSError):
                if file != self._file and file.stat().st_mtime < (today - _KEPT_DAYS) * _DAY:
                    file.unlink()

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        """Anew each time, as the file may have been deleted."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._file)) as database, database:
            database.executescript(_SCHEMA)
            yield database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        with suppress(OSError):
            try:
                yield
            except (sqlite3.Error, UnicodeDecodeError) as problem:
                if getattr(problem, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGED:
                    self._file.unlink()


def _today() -> int:
    return int(time.time() // _DAY)
