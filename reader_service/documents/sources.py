"""Which source each path had in a snapshot, without opening the snapshot.

Most parts of a stored manifest are shared with its neighbours in the log, and each part is read once.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from msgspec import Struct

from site_builder.snapshot.records import part_as_json
from site_builder.snapshot.store import Store, decode

_KEPT_SNAPSHOTS, _KEPT_PARTS = 4096, 65536


class Source(Struct, frozen=True):
    path: str
    source_sha256: str = ""
    """Empty for an attachment."""
    markdown_sha256: str = ""
    embeds: tuple[str, ...] = ()
    queried: tuple[str, ...] = ()


class _Part(Struct):
    documents: tuple[Source | None, ...] = ()


@dataclass(frozen=True)
class SnapshotSources(Collection[str]):
    revision: str | None
    parts: tuple[Mapping[str, Source], ...]

    def get(self, path: str) -> Source | None:
        return next((part[path] for part in self.parts if path in part), None)

    def __contains__(self, path: object) -> bool:
        return any(path in part for part in self.parts)

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(self.parts)

    def __len__(self) -> int:
        return sum(map(len, self.parts))


class Sources:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.of = lru_cache(_KEPT_SNAPSHOTS)(self._read_snapshot)
        self._part = lru_cache(_KEPT_PARTS)(self._read_part)

    def _read_snapshot(self, snapshot_id: str) -> SnapshotSources:
        record = self._store.record(snapshot_id)
        last = len(record.parts) - 1
        parts = (self._part(digest, place == 0, place == last) for place, digest in enumerate(record.parts))
        return SnapshotSources(record.revision, tuple(parts))

    def _read_part(self, digest: str, first: bool, last: bool) -> dict[str, Source]:
        whole = part_as_json(self._store.read(digest), first=first, last=last)
        entries = decode(digest, whole, _Part).documents
        return {entry.path: entry for entry in entries if entry and entry.source_sha256}
