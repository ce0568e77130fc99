"""What the last build knew of each file of its site, so that the next need neither read it nor make it again.

Each entry stays true whatever happens to the site: these inputs gave this content, and so had a file with this stamp.
"""

import os
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from site_builder.sealed_file import SealedFile

_INODE_BITS = (1 << 64) - 1


class Stamp(Struct, array_like=True, frozen=True, gc=False):
    """What the file system says of a file. Any change to the file changes it, unless the clock has not moved on."""

    inode: int
    mode: int
    size: int
    modified: int
    changed: int
    """A new link to the file moves this too, and so does the loss of one."""

    @classmethod
    def of(cls, path: str) -> "Stamp | None":
        try:
            found = os.lstat(path)
        except OSError:
            return None
        return cls(found.st_ino & _INODE_BITS, found.st_mode, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


class Entry(Struct, array_like=True, gc=False):
    digest: bytes
    """The SHA-256 of its content."""
    stamp: Stamp | None
    inputs: bytes = b""
    """Stands for all that it could show. It is quick to work out, and empty where it is as quick to make the file."""
    shown: bytes = b""
    """Stands for what it does show, with the URLs of its targets."""
    targets: bytes = b""
    """What it links to."""


def load_ledger(file: Path | None) -> dict[str, Entry]:
    """By name."""
    packed = SealedFile(file).load()
    return msgspec.msgpack.decode(packed, type=dict[str, Entry]) if packed else {}


def save_ledger(file: Path | None, entries: Mapping[str, Entry]) -> None:
    SealedFile(file).save(msgspec.msgpack.encode(entries))
