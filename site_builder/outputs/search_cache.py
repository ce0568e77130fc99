"""The last index that Pagefind made, sealed with all that went into it: if stale or damaged, it is not found."""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec

_FILE = "site-search"
_SEAL_SIZE = hashlib.sha256().digest_size


def key_of(*inputs: object) -> bytes:
    """The code beside this file counts as an input."""
    code = [module.read_bytes() for module in sorted(Path(__file__).parent.glob("*.py"))]
    return hashlib.sha256(msgspec.msgpack.encode([code, inputs])).digest()


def load(cache: Path, key: bytes) -> dict[str, bytes] | None:
    with suppress(OSError), (cache / _FILE).open("rb") as file:
        seal, packed = file.read(_SEAL_SIZE), file.read()
        if seal == _seal(key, packed):
            return msgspec.msgpack.decode(packed, type=dict[str, bytes])
    return None


def save(cache: Path, key: bytes, index: dict[str, bytes]) -> None:
    packed = msgspec.msgpack.encode(index)
    with suppress(OSError):  # No fault of the cache fails a build.
        cache.mkdir(parents=True, exist_ok=True)
        (cache / _FILE).write_bytes(_seal(key, packed) + packed)


def _seal(key: bytes, packed: bytes) -> bytes:
    return hashlib.sha256(key + packed).digest()
