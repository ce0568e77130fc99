"""Spares a writer from reading a folder's objects back, as `ledger.py` does for a bucket.

It notes each object's size and times when the object is written or found sound. A `stat` then shows whether it is still
the same. It is a cache: without it, every object is read once more.
"""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path

import msgspec

from site_builder.snapshot.cached_blobs import keep
from site_builder.snapshot.store import object_key

Stamp = tuple[int, int, int]
"""The size, and the times of the last change to the content and to the inode."""


class FileLedger:
    """For one writer's turn. It keeps only the objects that it was asked about, so it never outgrows them."""

    def __init__(self, store: Path, file: Path) -> None:
        self._store, self._file = str(store), file
        self._sound: dict[str, Stamp] = {}

    def lacking(self, digests: Iterable[str], read_back: Callable[[list[str]], Collection[str]]) -> Collection[str]:
        """The objects that are missing or damaged. `read_back` finds them among those that are in doubt."""
        known, missing, in_doubt = self._known, [], {}
        for digest in digests:
            if digest in self._sound:
                continue
            if (stamp := self._stamp(digest)) is None:
                missing.append(digest)
            elif stamp == known.get(digest):
                self._sound[digest] = stamp
            else:
                in_doubt[digest] = stamp
        damaged = read_back(list(in_doubt))
        self._sound |= {digest: stamp for digest, stamp in in_doubt.items() if digest not in damaged}
        return [*missing, *damaged]

    def note_written(self, digests: Iterable[str], etags: Mapping[str, str], parts: Mapping[str, bytes]) -> None:
        self._sound |= {digest: stamp for digest in digests if (stamp := self._stamp(digest))}

    def close(self) -> None:
        if self._sound and self._sound != self._known:
            keep(self._file, msgspec.msgpack.encode(self._sound))
        self._sound = {}
        vars(self).pop("_known", None)

    @cached_property
    def _known(self) -> dict[str, Stamp]:
        try:
            saved = self._file.stat().st_mtime_ns
            stamps = msgspec.msgpack.decode(self._file.read_bytes(), type=dict[str, Stamp])
        except (OSError, msgspec.DecodeError, UnicodeDecodeError):
            return {}
        # An object that is no older than the ledger could change again without the disk's clock moving.
        return {digest: stamp for digest, stamp in stamps.items() if stamp[1] < saved and stamp[2] < saved}

    def _stamp(self, digest: str) -> Stamp | None:
        try:
            status = os.stat(f"{self._store}/{object_key(digest)}")  # noqa: PTH116  A Path costs more than the call.
        except FileNotFoundError:
            return None
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns
