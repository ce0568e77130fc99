"""Results on disk, each under the hash of what went into it and of the code, and sealed against damage."""

import hashlib
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from pathlib import Path

from site_builder.fingerprint import code_fingerprint

_SPARE_ENTRIES = 500
_PRESENT = "SELECT 1 FROM entries WHERE key = ?"


def key_of(*inputs: str) -> bytes:
    """Only the last input may hold a NUL."""
    return hashlib.sha256(code_fingerprint() + "\0".join(inputs).encode()).digest()


def _seal(key: bytes, value: bytes) -> bytes:
    return hashlib.sha256(key + value).digest()


class SealedCache:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._open: sqlite3.Connection | None = None

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """For a block in which one thread loads many entries, one at a time."""
        with ExitStack() as stack:
            with self._optional():
                self._open = stack.enter_context(self._database())
            stack.callback(setattr, self, "_open", None)
            yield

    def load(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found = {}
        with self._optional(), nullcontext(self._open) if self._open else self._database() as database:
            for key in keys:
                row = database.execute("SELECT seal, value FROM entries WHERE key = ?", (key,)).fetchone()
                if row and isinstance(row[1], bytes) and row[0] == _seal(key, row[1]):
                    found[key] = row[1]
        return found

    def lacking(self, keys: Collection[bytes]) -> list[bytes]:
        """Reads no value, so `load` may yet find one of the others damaged."""
        with self._optional(), self._database() as database:
            return [key for key in keys if not database.execute(_PRESENT, (key,)).fetchone()]
        return list(keys)

    def save(self, entries: Iterable[tuple[bytes, bytes]]) -> None:
        with self._optional(), self._for_writing() as database:
            rows = ((key, _seal(key, value), value) for key, value in entries)
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)

    def trim(self, in_use: Iterable[bytes], count: int) -> None:
        """Once many entries have none of these `count` keys, drops the older of them. Till then no key is read."""
        with self._optional(), self._for_writing() as database:
            if database.execute("SELECT count(*) FROM entries").fetchone()[0] <= count + 2 * _SPARE_ENTRIES:
                return
            kept = set(in_use)
            unused = [row for row in database.execute("SELECT key FROM entries ORDER BY rowid") if row[0] not in kept]
            database.executemany("DELETE FROM entries WHERE key = ?", unused[:-_SPARE_ENTRIES])

    def _database(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self._file))

    @contextmanager
    def _for_writing(self) -> Iterator[sqlite3.Connection]:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with self._database() as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("PRAGMA page_size = 16384")  # Most values would take several pages of the usual size.
            database.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB UNIQUE, seal BLOB, value BLOB)")
            yield database

    @contextmanager
    def _optional(self) -> Iterator[None]:
        """No fault of the cache fails a build. One that is damaged, and not just busy or read-only, starts afresh."""
        try:
            yield
        except (OSError, sqlite3.OperationalError):
            pass
        except sqlite3.DatabaseError:
            with suppress(OSError):
                self._file.unlink()
