"""Moves files, by their relative names, to and from a folder."""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from site_builder.plain_files import read_file, write_file

_PLAIN_FILE = stat.S_IFREG | 0o644


def write_files(folder: Path, files: Iterable[tuple[str, bytes]], previous: Path | None = None) -> None:
    """A file that `previous` holds byte for byte is linked from there: the disk has less to write, and to free."""
    made = set()
    can_link = previous is not None and previous.is_dir()
    for name, content in files:
        if (parent := name.rpartition("/")[0]) not in made:
            _make_folder(f"{folder}/{parent}")
            made.add(parent)
        target = f"{folder}/{name}"
        if not (can_link and _link_if_same(f"{previous}/{name}", target, content)):
            write_file(target, content)


def _make_folder(path: str) -> None:
    try:
        os.mkdir(path)
    except OSError:
        os.makedirs(path, exist_ok=True)


def _link_if_same(source: str, target: str, content: bytes) -> bool:
    try:
        found = os.lstat(source)
        is_plain = found.st_mode & ~stat.S_IWGRP == _PLAIN_FILE
        if is_same := is_plain and found.st_size == len(content) and read_file(source) == content:
            os.link(source, target)
    except OSError:
        return False
    return is_same


def read_files(folder: Path | str) -> Iterator[tuple[str, bytes]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                yield from ((f"{entry.name}/{name}", content) for name, content in read_files(entry.path))
            else:
                yield entry.name, read_file(entry.path)
