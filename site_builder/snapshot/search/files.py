"""Indexes on disk. A file is read whole and checked first, so any process may replace or delete it at any time."""

import os
import sqlite3
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from site_builder.snapshot.search.index import FORMAT, Index

KEPT = 4
_SUFFIX = f".v{FORMAT}.index"
_UNFINISHED = ".part"
_ABANDONED_SECONDS = 600
_CHECKSUM_BYTES = 4


class IndexFiles:
    """Each is an SQLite database and then a checksum, which covers the snapshot's id too."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load(self, snapshot_id: str) -> Index | None:
        """None if it is lost or damaged."""
        try:
            data = memoryview(self._path(snapshot_id).read_bytes())
            database, checksum = data[:-_CHECKSUM_BYTES], data[-_CHECKSUM_BYTES:]
            return Index(database) if database and checksum == _checksum(snapshot_id, database) else None
        except (OSError, sqlite3.Error):
            return None

    def latest(self) -> Index | None:
        """The sound one that was used last."""
        ids = (path.name.removesuffix(_SUFFIX) for _, path in self._newest_first() if path.name.endswith(_SUFFIX))
        return next(filter(None, map(self.load, ids)), None)

    def mark_used(self, snapshot_id: str) -> None:
        now = time.time_ns()  # The file system's own clock can be too coarse to tell two uses apart.
        with suppress(OSError):
            os.utime(self._path(snapshot_id), ns=(now, now))

    def save(self, snapshot_id: str, index: Index) -> None:
        """Without a sync: what a power cut leaves half written fails its checksum."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        database, written = index.serialize(), self._folder / f"{uuid.uuid4().hex}{_UNFINISHED}"
        try:
            with written.open("wb") as file:
                file.writelines([database, _checksum(snapshot_id, database)])
            written.replace(self._path(snapshot_id))
        finally:
            written.unlink(missing_ok=True)
        self.mark_used(snapshot_id)
        for path in self._surplus():
            path.unlink(missing_ok=True)

    def _surplus(self) -> Iterator[Path]:
        files = self._newest_first()
        yield from [path for _, path in files if path.suffix != _UNFINISHED][KEPT:]
        long_ago = time.time() - _ABANDONED_SECONDS
        yield from (path for used, path in files if path.suffix == _UNFINISHED and used < long_ago)

    def _newest_first(self) -> list[tuple[float, Path]]:
        files = []
        for path in self._folder.glob("*"):
            with suppress(OSError):
                files.append((path.stat().st_mtime, path))
        return sorted(files, reverse=True)

    def _path(self, snapshot_id: str) -> Path:
        return self._folder / f"{snapshot_id}{_SUFFIX}"


def _checksum(snapshot_id: str, database: bytes | memoryview) -> bytes:
    return zlib.crc32(database, zlib.crc32(snapshot_id.encode())).to_bytes(_CHECKSUM_BYTES)
