"""Bytes by key: all that the store asks of the place where it lives."""

import os
import shutil
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from site_builder.plain_files import read_file, write_file

Blob = tuple[str, bytes]

# A file system commits the syncs that wait together as one, so many threads help even on one core.
_SYNC_THREADS = 16


class Blobs(Protocol):
    """Keys are relative POSIX paths. Anyone may read at any time; a writer holds the workspace lock."""

    def get(self, key: str) -> bytes | None: ...

    def put(self, blobs: Iterable[Blob]) -> None:
        """Each blob appears whole or not at all, and all are durable on return."""

    def list(self, prefix: str) -> Iterable[str]:
        """The keys under a prefix that ends in `/`, sorted."""

    def delete(self, key: str) -> None:
        """A key that is not there is no error."""


class FileBlobs:
    def __init__(self, root: Path) -> None:
        self._root = root

    def get(self, key: str) -> bytes | None:
        try:
            return read_file(f"{self._root}/{key}")
        except FileNotFoundError:
            return None

    def put(self, blobs: Iterable[Blob]) -> None:
        incoming = self._root / ".incoming"
        incoming.mkdir(parents=True, exist_ok=True)
        try:
            keys: dict[str, str] = {}
            for number, (key, data) in enumerate(blobs):
                written = f"{incoming}/{number}"
                write_file(written, data)
                keys[written] = key
            _sync_all(keys)
            folders = {key.rpartition("/")[0] for key in keys.values()}
            for folder in folders:
                (self._root / folder).mkdir(parents=True, exist_ok=True)
            for written, key in keys.items():
                os.replace(written, f"{self._root}/{key}")
            if os.name == "posix":  # Windows cannot open a folder.
                _sync_all({path for folder in folders for path in self._up_to_root(folder)})
        finally:
            shutil.rmtree(incoming, ignore_errors=True)  # With whatever a killed writer left there.

    def list(self, prefix: str) -> Iterable[str]:
        # File managers drop dot files into any folder that they show.
        files = (path for path in (self._root / prefix).rglob("[!.]*") if path.is_file())
        return sorted(path.relative_to(self._root).as_posix() for path in files)

    def delete(self, key: str) -> None:
        (self._root / key).unlink(missing_ok=True)
        with suppress(OSError):  # The first folder that is not empty ends it.
            for folder in self._up_to_root(key.rpartition("/")[0]):
                os.rmdir(folder)

    def _up_to_root(self, folder: str) -> Iterator[str]:
        while folder:
            yield f"{self._root}/{folder}"
            folder = folder.rpartition("/")[0]
        yield str(self._root)


def _sync_all(paths: Iterable[str]) -> None:
    waiting = list(paths)
    shares = [waiting[first::_SYNC_THREADS] for first in range(min(len(waiting), _SYNC_THREADS))]
    with ThreadPoolExecutor(_SYNC_THREADS) as pool:
        list(pool.map(_sync_each, shares))


def _sync_each(paths: Iterable[str]) -> None:
    for path in paths:
        _sync(path)


def _sync(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


class _Journal:
    """Blobs that remember what each key held before."""

    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs
        self._before: dict[str, bytes | None] = {}

    def get(self, key: str) -> bytes | None:
        return self._blobs.get(key)

    def put(self, blobs: Iterable[Blob]) -> None:
        self._blobs.put((self._remember(key), data) for key, data in blobs)

    def list(self, prefix: str) -> Iterable[str]:
        return self._blobs.list(prefix)

    def delete(self, key: str) -> None:
        self._blobs.delete(self._remember(key))

    def undo(self) -> None:
        # Newest first, so that an undo which is itself cut short leaves nothing that names a missing blob.
        for key, data in reversed(self._before.items()):
            if data is None:
                self._blobs.delete(key)
            elif self._blobs.get(key) != data:
                self._blobs.put([(key, data)])

    def _remember(self, key: str) -> str:
        if key not in self._before:
            self._before[key] = self._blobs.get(key)
        return key


@contextmanager
def undone_on_failure(blobs: Blobs) -> Iterator[Blobs]:
    journal = _Journal(blobs)
    try:
        yield journal
    except BaseException:
        journal.undo()
        raise
