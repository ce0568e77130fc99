"""Parsed texts on disk, under the hash of all that went into them, so that an entry cannot go stale."""

import hashlib
import sqlite3
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from site_builder.markdown.model import Options

_LIBRARIES = ("markdown-it-py", "Pygments", "math-core", "bleach", "msgspec")
_SPARE_ENTRIES = 500


@cache
def _parser_fingerprint() -> bytes:
    digest = hashlib.sha256(repr([sys.version_info[:2], *map(version, _LIBRARIES)]).encode())
    package = Path(__file__).parents[1]
    for module in sorted([*package.glob("*.py"), *package.glob("markdown/**/*.py")]):
        digest.update(module.read_bytes())
    return digest.digest()


def key_of(text: str, options: Options) -> bytes:
    return hashlib.sha256(_parser_fingerprint() + f"{options!r}\0{text}".encode()).digest()


def _seal(key: bytes, value: bytes) -> bytes:
    return hashlib.sha256(key + value).digest()


@contextmanager
def _database(folder: Path) -> Iterator[sqlite3.Connection]:
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "parsed.db")) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE IF NOT EXISTS parsed (key BLOB UNIQUE, seal BLOB, value BLOB)")
        yield database


@contextmanager
def _optional(folder: Path) -> Iterator[None]:
    """No fault of the cache fails a build. One that is damaged, and not just busy or read-only, starts afresh."""
    try:
        yield
    except (OSError, sqlite3.OperationalError):
        pass
    except sqlite3.DatabaseError:
        with suppress(OSError):
            (folder / "parsed.db").unlink()


def load(folder: Path, keys: Sequence[bytes]) -> dict[bytes, bytes]:
    found = {}
    with _optional(folder), _database(folder) as database:
        for key in keys:
            row = database.execute("SELECT seal, value FROM parsed WHERE key = ?", (key,)).fetchone()
            if row and isinstance(row[1], bytes) and row[0] == _seal(key, row[1]):
                found[key] = row[1]
    return found


def save(folder: Path, entries: Mapping[bytes, bytes]) -> None:
    with _optional(folder), _database(folder) as database:
        rows = ((key, _seal(key, value), value) for key, value in entries.items())
        database.executemany("INSERT OR REPLACE INTO parsed VALUES (?, ?, ?)", rows)


def trim(folder: Path, texts: Collection[str], options: Options) -> None:
    """Once many entries are for none of these texts, drops the older of them."""
    with _optional(folder), _database(folder) as database:
        if database.execute("SELECT count(*) FROM parsed").fetchone()[0] <= len(texts) + 2 * _SPARE_ENTRIES:
            return
        in_use = {key_of(text, options) for text in texts}
        unused = [row for row in database.execute("SELECT key FROM parsed ORDER BY rowid") if row[0] not in in_use]
        database.executemany("DELETE FROM parsed WHERE key = ?", unused[:-_SPARE_ENTRIES])
