"""Writes files, by their relative names, to a new folder."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from site_builder.plain_files import read_file, write_file

_PLAIN_FILE = stat.S_IFREG | 0o644


class NewFolder:
    """A file that `previous` holds byte for byte is linked from there: the disk has less to write, and to free."""

    def __init__(self, folder: Path, previous: Path | None = None) -> None:
        self._folder = folder
        self._previous = previous if previous and previous.is_dir() else None
        self._made: set[str] = set()

    def earlier(self, name: str) -> bytes | None:
        """What `previous` holds under the name, if that is a plain file."""
        if self._previous:
            with suppress(OSError):
                if os.lstat(path := f"{self._previous}/{name}").st_mode & ~stat.S_IWGRP == _PLAIN_FILE:
                    return read_file(path)
        return None

    def write(self, name: str, content: bytes, earlier: bytes | None) -> None:
        if (parent := name.rpartition("/")[0]) not in self._made:
            _make_folder(f"{self._folder}/{parent}")
            self._made.add(parent)
        target = f"{self._folder}/{name}"
        if content == earlier:
            with suppress(OSError):
                os.link(f"{self._previous}/{name}", target)
                return
        write_file(target, content)

    def write_all(self, files: Iterable[tuple[str, bytes]]) -> None:
        for name, content in files:
            self.write(name, content, self.earlier(name))


def _make_folder(path: str) -> None:
    try:
        os.mkdir(path)
    except OSError:
        os.makedirs(path, exist_ok=True)
