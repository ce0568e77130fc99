"""Bytes by key: all that the store asks of the place where it lives."""

import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Protocol, TypeVar

from site_builder.chunks import Content, read_chunks, write_chunks
from site_builder.plain_files import read_file, write_file

# A file system commits the syncs that wait together as one, so many threads help even on one core.
_SYNC_THREADS = 16
_WORTH_THREADS = 3

_T = TypeVar("_T")


class BucketError(OSError):
    """Its text names the cause and the cure."""


class Blobs(Protocol):
    """Keys are relative POSIX paths. Anyone may read at any time; a writer holds the workspace lock."""

    at_once: int
    """How many requests are worth making at a time."""

    def get(self, key: str) -> bytes | None: ...

    def has(self, key: str) -> bool: ...

    def stream(self, key: str) -> Iterator[bytes]:
        """If the key is not there, reading the first chunk raises FileNotFoundError."""

    def get_range(self, key: str, start: int, stop: int) -> bytes | None: ...

    def put(self, blobs: Iterable[tuple[str, Content]]) -> Mapping[str, str]:
        """Each blob appears whole or not at all, and all are durable on return. A bucket gives each key's ETag."""

    def list(self, prefix: str) -> Iterable[str]:
        """The keys under a prefix that ends in `/`, sorted."""

    def delete(self, key: str) -> None:
        """A key that is not there is no error."""


def map_over(blobs: Blobs, request: Callable[[str], _T], names: Collection[str]) -> list[_T]:
    """As `map`, for a function that waits for the blobs. A failure cancels those that have not started."""
    if blobs.at_once == 1 or len(names) < 2:
        return list(map(request, names))
    with ThreadPoolExecutor(blobs.at_once) as pool:
        return list(pool.map(request, names))


class FileBlobs:
    at_once = 1

    def __init__(self, root: Path) -> None:
        self._root = root

    def get(self, key: str) -> bytes | None:
        try:
            return read_file(f"{self._root}/{key}")
        except FileNotFoundError:
            return None

    def has(self, key: str) -> bool:
        try:
            os.stat(f"{self._root}/{key}")
        except FileNotFoundError:
            return False
        return True

    def stream(self, key: str) -> Iterator[bytes]:
        return read_chunks(self._root / key)

    def get_range(self, key: str, start: int, stop: int) -> bytes | None:
        with suppress(FileNotFoundError), (self._root / key).open("rb") as file:
            file.seek(start)
            return file.read(stop - start)
        return None

    def put(self, blobs: Iterable[tuple[str, Content]]) -> Mapping[str, str]:
        incoming = self._root / ".incoming"
        incoming.mkdir(parents=True, exist_ok=True)
        try:
            keys: dict[str, str] = {}
            for number, (key, content) in enumerate(blobs):
                written = f"{incoming}/{number}"
                if isinstance(content, bytes):
                    write_file(written, content)
                else:
                    write_chunks(Path(written), content)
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
        return {}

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
    if len(waiting) < _WORTH_THREADS:
        _sync_each(waiting)
        return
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
