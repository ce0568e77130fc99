"""Which source each path had in a snapshot, without opening the snapshot.

Most parts of a stored manifest are shared with its neighbours in the log, and each part is read once.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from msgspec import Struct

from site_builder.areas import Area
from site_builder.snapshot.parts import part_as_json
from site_builder.snapshot.store import Store, decode

_KEPT_SNAPSHOTS, _KEPT_PARTS = 4096, 65536


class Source(Struct, frozen=True):
    path: str
    source_sha256: str = ""
    """Empty for an attachment."""
    source_path: str = ""
    markdown_sha256: str = ""
    public: bool = False
    areas: tuple[str, ...] = ()
    embeds: tuple[str, ...] = ()
    queried: tuple[str, ...] = ()


class _Part(Struct):
    areas: tuple[Area, ...] = ()
    documents: tuple[Source | None, ...] = ()


@dataclass(frozen=True)
class SnapshotSources(Collection[str]):
    revision: str | None
    areas: tuple[Area, ...]
    parts: tuple[Mapping[str, Source], ...]

    def get(self, path: str) -> Source | None:
        return next((part[path] for part in self.parts if path in part), None)

    def apart_from(self, other: "SnapshotSources") -> dict[str, Source]:
        """All that may differ from the other's, and their neighbours."""
        shared = set(map(id, other.parts))
        return {path: source for part in self.parts if id(part) not in shared for path, source in part.items()}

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
        parts = [self._part(digest, place == 0, place == last) for place, digest in enumerate(record.parts)]
        return SnapshotSources(record.revision, parts[0][0], tuple(sources for _, sources in parts))

    def _read_part(self, digest: str, first: bool, last: bool) -> tuple[tuple[Area, ...], dict[str, Source]]:
        whole = part_as_json(self._store.read(digest), first=first, last=last)
        part = decode(digest, whole, _Part)
        return part.areas, {entry.path: entry for entry in part.documents if entry and entry.source_sha256}
