"""Indexes on disk. A file is read whole and checked first, so any process may replace or delete it at any time."""

import os
import sqlite3
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.search.index import FORMAT, Index

KEPT = 4
_KEPT_BYTES = 32 << 20
"""The index that was used last stays, whatever its size: the others can be made from it."""
_SUFFIX = f".v{FORMAT}.index"
_UNFINISHED = ".part"
_ABANDONED_SECONDS = 600
_CHECKSUM_BYTES = _LENGTH_BYTES = 4
_SAMPLED = 200


class _Sample(msgspec.Struct, array_like=True):
    documents: int
    """How many there are in all."""
    bodies: dict[str, str]
    """The hashes of some, by path."""

    @classmethod
    def of(cls, snapshot: Snapshot) -> "_Sample":
        documents = snapshot.manifest.documents
        return cls(len(documents), {d.path: d.body_sha256 for d in documents[:: len(documents) // _SAMPLED + 1]})

    def changes(self, snapshot: Snapshot) -> float:
        now = snapshot.documents
        differing = sum(path not in now or now[path].body_sha256 != body for path, body in self.bodies.items())
        return differing * self.documents / (len(self.bodies) or 1) + max(len(now) - self.documents, 0)


class IndexFiles:
    """Each is a sample of its documents, an index, and a checksum of these and the snapshot's id."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load(self, snapshot_id: str) -> Index | None:
        """None if it is lost or damaged."""
        try:
            data = memoryview(self._path(snapshot_id).read_bytes())
            content, checksum = data[:-_CHECKSUM_BYTES], data[-_CHECKSUM_BYTES:]
            index = content[_LENGTH_BYTES + int.from_bytes(content[:_LENGTH_BYTES]) :]
            return Index(index) if index and checksum == _checksum(snapshot_id, content) else None
        except (OSError, sqlite3.Error, msgspec.DecodeError):
            return None

    def latest(self) -> Index | None:
        """The sound one that was used last."""
        return next(filter(None, map(self.load, self._ids())), None)

    def changes_since_latest(self, snapshot: Snapshot) -> float:
        """About how many documents differ from the one that was used last. No answer may rest on it."""
        for snapshot_id in self._ids():
            with suppress(OSError, msgspec.DecodeError), self._path(snapshot_id).open("rb") as file:
                length = min(int.from_bytes(file.read(_LENGTH_BYTES)), _KEPT_BYTES)
                return msgspec.msgpack.decode(file.read(length), type=_Sample).changes(snapshot)
        return len(snapshot.documents)

    def mark_used(self, snapshot_id: str) -> None:
        now = time.time_ns()  # The file system's own clock can be too coarse to tell two uses apart.
        with suppress(OSError):
            os.utime(self._path(snapshot_id), ns=(now, now))

    def save(self, snapshot: Snapshot, index: Index) -> None:
        """Without a sync: what a power cut leaves half written fails its checksum."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        sample = msgspec.msgpack.encode(_Sample.of(snapshot))
        parts = len(sample).to_bytes(_LENGTH_BYTES), sample, index.serialize()
        written = self._folder / f"{uuid.uuid4().hex}{_UNFINISHED}"
        try:
            with written.open("wb") as file:
                file.writelines([*parts, _checksum(snapshot.id, *parts)])
            written.replace(self._path(snapshot.id))
        finally:
            written.unlink(missing_ok=True)
        self.mark_used(snapshot.id)
        for path in self._surplus():
            path.unlink(missing_ok=True)

    def _surplus(self) -> Iterator[Path]:
        long_ago = time.time() - _ABANDONED_SECONDS
        count = size = 0
        for path, status in self._newest_first():
            if path.suffix != _UNFINISHED:
                count, size = count + 1, size + status.st_size
                if count > KEPT or (count > 1 and size > _KEPT_BYTES):
                    yield path
            elif status.st_mtime < long_ago:
                yield path

    def _ids(self) -> list[str]:
        return [path.name.removesuffix(_SUFFIX) for path, _ in self._newest_first() if path.name.endswith(_SUFFIX)]

    def _newest_first(self) -> list[tuple[Path, os.stat_result]]:
        files = []
        for path in self._folder.glob("*"):
            with suppress(OSError):
                files.append((path, path.stat()))
        return sorted(files, key=lambda file: file[1].st_mtime_ns, reverse=True)

    def _path(self, snapshot_id: str) -> Path:
        return self._folder / f"{snapshot_id}{_SUFFIX}"


def _checksum(snapshot_id: str, *parts: bytes | memoryview) -> bytes:
    checksum = zlib.crc32(snapshot_id.encode())
    for part in parts:
        checksum = zlib.crc32(part, checksum)
    return checksum.to_bytes(_CHECKSUM_BYTES)
