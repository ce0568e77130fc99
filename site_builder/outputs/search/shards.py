"""Keys and values, cut into files that are small enough to fetch for one query.

Each has a hash of its content in its name, so a browser never joins files of two builds.
"""

import gzip
import hashlib
import re
import zlib
from collections.abc import Iterator, Sequence

from msgspec import Struct

from site_builder.outputs.search.postings import read_varint, varint

_SHARD_BYTES = 3000
"""The most that a shard holds on average."""
_LONGEST_VALUE = 700
"""A longer one gets a file of its own, so that a rare word does not bring a common one along."""
# A word and its completions mostly share these first characters, and so a shard.
_KEY_START = re.compile(rb"(?:[^\x80-\xbf][\x80-\xbf]*){1,5}")


class Packed(Struct, array_like=True, gc=False):
    hash: str
    data: bytes
    """Compressed."""

    @classmethod
    def of(cls, content: bytes, digits: int = 6) -> "Packed":
        return cls(hashlib.sha256(content).hexdigest()[:digits], compressed(content))


class Shard(Struct, array_like=True, gc=False):
    """A series of keys and values, with their lengths. A value that is apart is its file's hash."""

    file: Packed
    size: int
    apart: dict[bytes, Packed]


class _Record(Struct, gc=False):
    encoded: bytes
    value: bytes | Packed


class ShardedTable:
    """Only the shards of the keys that are asked for are unpacked, and only those that change are packed again."""

    def __init__(self, shards: Sequence[Shard]) -> None:
        self._shards = shards or [_packed({})]
        self._opened: dict[int, dict[bytes, _Record]] = {}
        self._changed: set[int] = set()
        self._size = sum(shard.size for shard in shards)

    def get(self, key: bytes) -> bytes:
        """Empty if there is none."""
        record = self._open(_place(key, len(self._shards))).get(key)
        value = record.value if record else b""
        return gzip.decompress(value.data) if isinstance(value, Packed) else value

    def put(self, key: bytes, value: bytes) -> None:
        """An empty value removes the key."""
        records = self._open(number := _place(key, len(self._shards)))
        self._changed.add(number)
        if old := records.pop(key, None):
            self._size -= len(old.encoded)
        if value:
            records[key] = record = _record(key, value)
            self._size += len(record.encoded)

    def shards(self) -> list[Shard]:
        count = 1 << (self._size // _SHARD_BYTES).bit_length()
        if count == len(self._shards):
            return [_packed(self._opened[n]) if n in self._changed else old for n, old in enumerate(self._shards)]
        dealt: list[dict[bytes, _Record]] = [{} for _ in range(count)]
        for number in range(len(self._shards)):
            for key, record in self._open(number).items():
                dealt[_place(key, count)][key] = record
        return list(map(_packed, dealt))

    def _open(self, number: int) -> dict[bytes, _Record]:
        if number not in self._opened:
            self._opened[number] = dict(_records(self._shards[number]))
        return self._opened[number]


def compressed(data: bytes) -> bytes:
    """Many hosts compress nothing themselves."""
    return gzip.compress(data, compresslevel=6, mtime=0)


def _place(key: bytes, count: int) -> int:
    if count == 1:
        return 0
    start = _KEY_START.match(key)
    assert start
    return zlib.crc32(start[0]) % count


def _record(key: bytes, value: bytes) -> _Record:
    apart = Packed.of(value, digits=16) if len(value) > _LONGEST_VALUE else None
    written = apart.hash.encode() if apart else value
    return _Record(varint(len(key)) + key + varint(2 * len(written) + bool(apart)) + written, apart or value)


def _packed(records: dict[bytes, _Record]) -> Shard:
    content = b"".join([records[key].encoded for key in sorted(records)])
    apart = {key: record.value for key, record in records.items() if isinstance(record.value, Packed)}
    return Shard(Packed.of(content), len(content), apart)


def _records(shard: Shard) -> Iterator[tuple[bytes, _Record]]:
    content, end = gzip.decompress(shard.file.data), 0
    while (start := end) < len(content):
        length, at = read_varint(content, start)
        key = content[at : at + length]
        length, at = read_varint(content, at + length)
        end = at + length // 2
        yield key, _Record(content[start:end], shard.apart.get(key) or content[at:end])
