"""Moves files, by their relative names, to and from a folder."""

import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

_PLAIN_FILE = stat.S_IFREG | 0o644


def write_files(folder: Path, files: Iterable[tuple[str, bytes]], previous: Path | None = None) -> None:
    """A file that `previous` holds byte for byte is linked from there: the disk has less to write, and to free."""
    made = set()
    for name, content in files:
        if (parent := name.rpartition("/")[0]) not in made:
            (folder / parent).mkdir(parents=True, exist_ok=True)
            made.add(parent)
        target = folder / name
        if not (previous and _link_if_same(previous / name, target, content)):
            target.write_bytes(content)


def _link_if_same(source: Path, target: Path, content: bytes) -> bool:
    with suppress(OSError):
        found = source.lstat()
        is_plain = found.st_mode & ~stat.S_IWGRP == _PLAIN_FILE
        if is_plain and found.st_size == len(content) and source.read_bytes() == content:
            target.hardlink_to(source)
            return True
    return False


def read_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from ((f"{entry.name}/{name}", content) for name, content in read_files(entry))
        else:
            yield entry.name, entry.read_bytes()
