"""Reads stored manifests one after another, at a cost that follows what differs between them."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar

from cachetools import LRUCache
from msgspec.structs import replace

from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.parts import ends_part
from site_builder.snapshot.records import Record
from site_builder.snapshot.store import Store, decode_manifest

_KEPT_RECORDS = 8

_M = TypeVar("_M")


class SoundRecords:
    """The lists of parts that this process knows to hash to their snapshot's id. Threads may share one."""

    def __init__(self) -> None:
        self._parts, self._lock = LRUCache[str, Sequence[str]](_KEPT_RECORDS), threading.Lock()

    def note_built(self, snapshot: Snapshot) -> None:
        self.note(snapshot.id, tuple(part.digest for part in snapshot.parts))

    def note(self, snapshot_id: str, parts: tuple[str, ...]) -> None:
        with self._lock:
            self._parts[snapshot_id] = parts

    def has(self, snapshot_id: str, parts: tuple[str, ...]) -> bool:
        with self._lock:
            return self._parts.get(snapshot_id) == parts


class _Run(NamedTuple):
    """The entries of one part."""

    attachments: tuple[Any, ...]
    documents: tuple[Any, ...]


class ManifestReader(Generic[_M]):
    """Keeps the entries of each audience's last manifest, by their part's hash. Threads may share one.

    `kind` is a struct with `attachments` and `documents`, whose entries nobody changes.
    """

    def __init__(self, kind: type[_M], sound: SoundRecords) -> None:
        self._kind, self._sound = kind, sound
        self._last: dict[str, Mapping[str, _Run]] = {}

    def read(self, store: Store, snapshot_id: str, record: Record) -> _M:
        known = self._last.get(record.audience, {})
        if self._sound.has(snapshot_id, record.parts):
            fresh = store.read_all([digest for digest in record.parts if digest not in known])
        else:
            pairs = zip(record.parts, store.parts(snapshot_id, record), strict=True)
            fresh = [part for digest, part in pairs if digest not in known]
            self._sound.note(snapshot_id, record.parts)
        # Only parts that just continue a list are kept, so the others are a manifest by themselves.
        rest: Any = decode_manifest(snapshot_id, b"".join(fresh), self._kind)
        found = list(_runs(rest.attachments, rest.documents))
        if len(found) != len(fresh):  # Another release cut it elsewhere.
            return decode_manifest(snapshot_id, store.manifest_json(snapshot_id), self._kind)

        decoded = iter(found)
        runs = [known.get(digest) or next(decoded) for digest in record.parts]
        first_documents = next((place for place, run in enumerate(runs) if run.documents), 0)
        plain = (place for place in range(1, len(runs) - 1) if place != first_documents)
        self._last[record.audience] = {record.parts[place]: runs[place] for place in plain}
        attachments, documents = (tuple(chain.from_iterable(lists)) for lists in zip(*runs, strict=True))
        manifest: _M = replace(rest, attachments=attachments, documents=documents)
        return manifest


def _runs(attachments: Sequence[Any], documents: Sequence[Any]) -> Iterator[_Run]:
    held: tuple[list[Any], list[Any]] = [], []
    for kind, entries in enumerate((attachments, documents)):
        for entry in entries:
            held[kind].append(entry)
            if ends_part(entry):
                yield _Run(*map(tuple, held))
                held = [], []
    yield _Run(*map(tuple, held))
