"""Writes to an empty folder those files of a new site that the last site does not hold."""

import hashlib
import os
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from site_builder.chunks import Content, hash_and_size, read_chunks, write_chunks
from site_builder.outputs.ledger import Entry, Stamp
from site_builder.plain_files import write_file

OPEN_FOLDER, OPEN_FILE = 0o755, 0o644
"""A web server runs as another user, whatever the umask of the build."""


class Difference:
    """A file's name is its path from the site's root."""

    def __init__(self, folder: Path, previous: Path | None = None, known: Mapping[str, Entry] = {}) -> None:
        """`known` is a ledger, which spares reading the files of `previous` that still have their stamps."""
        self.folder, self.known = folder, known
        self.previous = previous if previous and previous.is_dir() else None
        self.entries: dict[str, Entry] = {}
        """Of every file of the new site so far."""
        self.written: set[str] = set()
        """Those that are in `folder`. The others are in `previous`."""
        self._new, self._old = Folders(folder), f"{self.previous}/"

    def earlier(self, name: str) -> Entry | None:
        """Of what `previous` holds under the name, if that is a plain file. It has inputs only if they are known."""
        stamp = self.previous and Stamp.of(self._old + name)
        if not stamp or stamp.mode & ~stat.S_IWGRP != stat.S_IFREG | OPEN_FILE:
            return None
        known = self.known.get(name)
        if known and known.stamp == stamp:
            return known
        try:
            digest = bytes.fromhex(hash_and_size(read_chunks(Path(self._old + name)))[0])
        except OSError:
            return None
        if known and known.digest == digest:
            return Entry(digest, stamp, known.inputs, known.shown, known.targets)
        return Entry(digest, stamp)

    def put(self, name: str, content: bytes, earlier: Entry | None) -> Entry:
        """Gives its entry, for the caller to add the inputs."""
        return self.put_object(name, hashlib.sha256(content).digest(), content, earlier)

    def put_object(self, name: str, digest: bytes, content: Content, earlier: Entry | None) -> Entry:
        """As `put`, for content of any size, which is taken only if it is needed."""
        stamp = earlier.stamp if earlier and earlier.digest == digest else self._write(name, content)
        entry = self.entries[name] = Entry(digest, stamp)
        return entry

    def _write(self, name: str, content: Content) -> Stamp | None:
        path = self._new.path_for(name)
        if isinstance(content, bytes):
            write_file(path, content)
        else:
            write_chunks(Path(path), content)
        self.written.add(name)
        if (stamp := Stamp.of(path)) and stamp.mode & OPEN_FILE != OPEN_FILE:
            os.chmod(path, stat.S_IMODE(stamp.mode) | OPEN_FILE)
            return Stamp.of(path)
        return stamp


class Folders:
    """Makes the folders below a root as its files need them."""

    def __init__(self, root: Path) -> None:
        self._root = f"{root}/"
        self._made: set[str] = set()

    def path_for(self, name: str) -> str:
        if (parent := name.rpartition("/")[0]) not in self._made:
            with suppress(FileExistsError):
                make_folder(self.path_for(parent) if parent else self._root)
            self._made.add(parent)
        return self._root + name


def make_folder(path: str) -> None:
    os.mkdir(path)
    open_folder(path)


def open_folder(path: str) -> int:
    """Gives its mode, which is what any new folder beside it gets."""
    mode = os.stat(path).st_mode
    if mode & OPEN_FOLDER != OPEN_FOLDER:
        os.chmod(path, stat.S_IMODE(mode) | OPEN_FOLDER)
    return mode | OPEN_FOLDER
