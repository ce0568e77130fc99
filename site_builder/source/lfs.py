"""Finds what a Git LFS pointer stands for, among the files that are already here. Never downloads."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from site_builder.chunks import has_hash

POINTER_SIZES = range(126, 150)

_POINTER = re.compile(rb"version https://git-lfs\.github\.com/spec/v1\s+oid sha256:([0-9a-f]{64})\s+size ([0-9]+)\s*")


class Pointer(NamedTuple):
    sha256: str
    size: int

    def stored_in(self, lfs_folder: Path) -> Path:
        return lfs_folder / "objects" / self.sha256[:2] / self.sha256[2:4] / self.sha256

    def find(self, candidates: Iterable[Path]) -> Path | None:
        """The first file that holds the content."""
        for file in candidates:
            with suppress(OSError):
                if file.stat().st_size == self.size and has_hash(file, self.sha256):
                    return file
        return None

    def content(self, candidates: Iterable[Path]) -> bytes | None:
        for file in candidates:
            with suppress(OSError):
                if file.stat().st_size == self.size:
                    data = file.read_bytes()
                    if hashlib.sha256(data).hexdigest() == self.sha256:
                        return data
        return None


def as_pointer(data: bytes) -> Pointer | None:
    match = _POINTER.fullmatch(data)
    return Pointer(match[1].decode(), int(match[2])) if match else None
