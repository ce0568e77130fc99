"""Keeps a reader's objects on the local disk. Only objects: they never change, and their name is their check."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from site_builder.snapshot.blobs import Blob, Blobs
from site_builder.snapshot.model import sha256
from site_builder.snapshot.store import OBJECTS


class CachedBlobs:
    def __init__(self, blobs: Blobs, folder: Path) -> None:
        self._blobs, self._folder = blobs, folder

    def get(self, key: str) -> bytes | None:
        if not key.startswith(OBJECTS):
            return self._blobs.get(key)
        file = self._folder / key
        with suppress(OSError):
            if sha256(kept := file.read_bytes()) == file.name:
                return kept
        data = self._blobs.get(key)
        if data is not None:
            with suppress(OSError):  # A full disk costs only speed.
                _keep(file, data)
        return data

    def put(self, blobs: Iterable[Blob]) -> None:
        self._blobs.put(blobs)

    def list(self, prefix: str) -> Iterable[str]:
        return self._blobs.list(prefix)

    def delete(self, key: str) -> None:
        self._blobs.delete(key)


def _keep(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=file.parent)
    try:
        with os.fdopen(descriptor, "wb") as written:
            written.write(data)
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)
