"""Tells whether a file of the last site is still what its inputs would give, so that it need not be made again.

It holds one hash of each file's name, inputs and content, so a damaged cache or a changed file only costs time.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

_SEAL_SIZE = hashlib.sha256().digest_size


class OutputCache:
    def __init__(self, cache: Path | None) -> None:
        self._file = cache and cache / "site-ledger"
        self._last: set[bytes] = set()
        self._next: list[bytes] = []
        if self._file:
            with suppress(OSError):
                seals = self._file.read_bytes()
                self._last = {seals[start : start + _SEAL_SIZE] for start in range(0, len(seals), _SEAL_SIZE)}

    def confirms(self, name: str, inputs: bytes, content: bytes) -> bool:
        """Whether the content is what these inputs gave last time. If so, the entry is kept for the next build."""
        if known := (seal := _seal(name, inputs, content)) in self._last:
            self._next.append(seal)
        return known

    def add(self, name: str, inputs: bytes, content: bytes) -> None:
        self._next.append(_seal(name, inputs, content))

    def save(self) -> None:
        if self._file:
            with suppress(OSError):
                self._file.write_bytes(b"".join(self._next))


def _seal(name: str, inputs: bytes, content: bytes) -> bytes:
    seal = hashlib.sha256(hashlib.sha256(name.encode() + b"\0" + inputs).digest())
    seal.update(content)
    return seal.digest()
