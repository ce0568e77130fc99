"""Writes files, by their relative names, to a new folder."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from site_builder.chunks import has_hash, write_chunks
from site_builder.plain_files import read_file, write_file
from site_builder.snapshot.model import Stream

_PLAIN_FILE = stat.S_IFREG | 0o644


class NewFolder:
    """A file that `previous` holds byte for byte is linked from there: the disk has less to write, and to free."""

    def __init__(self, folder: Path, previous: Path | None = None) -> None:
        self._folder = folder
        self._previous = previous if previous and previous.is_dir() else None
        self._made: set[str] = set()

    def earlier(self, name: str) -> bytes | None:
        """What `previous` holds under the name, if that is a plain file."""
        with suppress(OSError):
            if self._has_earlier(name):
                return read_file(f"{self._previous}/{name}")
        return None

    def write(self, name: str, content: bytes, earlier: bytes | None) -> None:
        target = self._target(name)
        if not (content == earlier and self._link(name, target)):
            write_file(target, content)

    def copy(self, name: str, digest: str, stream: Stream) -> None:
        """As `write`, for an object of any size."""
        target = self._target(name)
        if not (
            self._has_earlier(name) and has_hash(Path(f"{self._previous}/{name}"), digest) and self._link(name, target)
        ):
            write_chunks(Path(target), stream(digest))

    def write_all(self, files: Iterable[tuple[str, bytes]]) -> None:
        for name, content in files:
            self.write(name, content, self.earlier(name))

    def _has_earlier(self, name: str) -> bool:
        if self._previous:
            with suppress(OSError):
                return os.lstat(f"{self._previous}/{name}").st_mode & ~stat.S_IWGRP == _PLAIN_FILE
        return False

    def _target(self, name: str) -> str:
        if (parent := name.rpartition("/")[0]) not in self._made:
            _make_folder(f"{self._folder}/{parent}")
            self._made.add(parent)
        return f"{self._folder}/{name}"

    def _link(self, name: str, target: str) -> bool:
        with suppress(OSError):
            os.link(f"{self._previous}/{name}", target)
            return True
        return False


def _make_folder(path: str) -> None:
    try:
        os.mkdir(path)
    except OSError:
        os.makedirs(path, exist_ok=True)
