"""Keeps a bucket's objects on the local disk. Only objects: they never change, and their name is their check."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from site_builder.chunks import Content, has_hash, write_chunks
from site_builder.snapshot.blobs import Blobs, BucketError, FileBlobs
from site_builder.snapshot.model import sha256
from site_builder.snapshot.store import OBJECTS


class CachedBlobs:
    def __init__(self, blobs: Blobs, folder: Path) -> None:
        self._blobs, self._folder, self._kept = blobs, folder, FileBlobs(folder)
        self.at_once = blobs.at_once

    def get(self, key: str) -> bytes | None:
        if not key.startswith(OBJECTS):
            return self._blobs.get(key)
        file = self._folder / key
        with suppress(OSError):
            if sha256(kept := file.read_bytes()) == file.name:
                return kept
        data = self._blobs.get(key)
        if data is not None:
            keep(file, data)
        return data

    def has(self, key: str) -> bool:
        return self._blobs.has(key)

    def stream(self, key: str) -> Iterator[bytes]:
        file = self._folder / key
        if key.startswith(OBJECTS) and (has_hash(file, file.name) or keep(file, self._blobs.stream(key))):
            with suppress(FileNotFoundError):  # The cache may be deleted at any time.
                yield from self._kept.stream(key)
                return
        yield from self._blobs.stream(key)

    def get_range(self, key: str, start: int, stop: int) -> bytes | None:
        with suppress(OSError):
            if key.startswith(OBJECTS) and (kept := self._kept.get_range(key, start, stop)) is not None:
                return kept
        return self._blobs.get_range(key, start, stop)

    def put(self, blobs: Iterable[tuple[str, Content]]) -> Mapping[str, str]:
        return self._blobs.put(blobs)

    def list(self, prefix: str) -> Iterable[str]:
        return self._blobs.list(prefix)

    def delete(self, key: str) -> None:
        self._blobs.delete(key)


def keep(file: Path, content: Content) -> bool:
    """Replaces a file of the cache, whole or not at all. False if it cannot: a full disk costs only speed."""
    try:
        file.unlink(missing_ok=True)
        file.parent.mkdir(parents=True, exist_ok=True)
        descriptor, name = tempfile.mkstemp(dir=file.parent)
        try:
            os.close(descriptor)
            write_chunks(Path(name), content)
            Path(name).replace(file)
        finally:
            Path(name).unlink(missing_ok=True)
    except BucketError:
        raise
    except OSError:
        return False
    return True
