"""Keeps objects that were checked against their hash, so that seeking in a video does not hash it each time."""

import threading
from collections import OrderedDict
from collections.abc import Callable

_KEPT_BYTES = 16 * 1024 * 1024
"""The last one stays, whatever its size."""


class RecentObjects:
    def __init__(self, read: Callable[[str], bytes], kept_bytes: int = _KEPT_BYTES) -> None:
        self._read, self._free = read, kept_bytes
        self._kept: OrderedDict[str, bytes] = OrderedDict()
        self._lock = threading.Lock()

    def read(self, digest: str) -> bytes:
        with self._lock:
            if digest in self._kept:
                self._kept.move_to_end(digest)
                return self._kept[digest]
        data = self._read(digest)
        with self._lock:
            if digest not in self._kept:
                self._kept[digest] = data
                self._free -= len(data)
            while self._free < 0 and len(self._kept) > 1:
                self._free += len(self._kept.popitem(last=False)[1])
        return data
