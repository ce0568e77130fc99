"""A file of the cache that holds one result, sealed with a hash of it, of the code and of its settings.

One that is missing, damaged or from another release only costs time.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

from site_builder.fingerprint import code_fingerprint

_SEAL_SIZE = hashlib.sha256().digest_size


class SealedFile:
    def __init__(self, file: Path | None, settings: bytes = b"") -> None:
        """Without a file, nothing is kept."""
        self._file, self._settings = file, settings

    def load(self) -> bytes | None:
        if self._file:
            with suppress(OSError), self._file.open("rb") as opened:
                seal, content = opened.read(_SEAL_SIZE), opened.read()
                return content if seal == self._seal(content) else None
        return None

    def save(self, content: bytes) -> None:
        if self._file:
            with suppress(OSError):
                self._file.parent.mkdir(parents=True, exist_ok=True)
                with self._file.open("wb") as opened:
                    opened.writelines((self._seal(content), content))

    def _seal(self, content: bytes) -> bytes:
        seal = hashlib.sha256(code_fingerprint() + hashlib.sha256(self._settings).digest())
        seal.update(content)
        return seal.digest()
