"""What Pagefind made in the last build, sealed with all that went into it: if stale or damaged, it is not found."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from site_builder.fingerprint import code_fingerprint

_SEAL_SIZE = hashlib.sha256().digest_size
_T = TypeVar("_T")


class IndexCache:
    """No fault of it fails a build."""

    def __init__(self, cache: Path | None, *settings: object) -> None:
        self._folder = cache and cache / "site-search"
        self._settings = _digest([code_fingerprint(), settings])

    def key_of(self, *inputs: object) -> str:
        return _digest([self._settings, inputs])

    def load(self, key: str, kind: type[_T]) -> _T | None:
        if self._folder:
            with suppress(OSError), (self._folder / key).open("rb") as file:
                seal, packed = file.read(_SEAL_SIZE), file.read()
                if seal == _seal(key, packed):
                    return msgspec.msgpack.decode(packed, type=kind)
        return None

    def save(self, key: str, value: object) -> None:
        if self._folder:
            packed = msgspec.msgpack.encode(value)
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                (self._folder / key).write_bytes(_seal(key, packed) + packed)

    def keep_only(self, keys: Iterable[str]) -> None:
        if self._folder:
            with suppress(OSError):
                for file in set(self._folder.iterdir()) - {self._folder / key for key in keys}:
                    file.unlink()


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(value)).hexdigest()


def _seal(key: str, packed: bytes) -> bytes:
    return hashlib.sha256(key.encode() + packed).digest()
