"""Reads stored manifests one after another, at a cost that follows what differs between them."""

import threading
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, Generic, NamedTuple, TypeVar, cast

from cachetools import LRUCache
from msgspec import Struct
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


class _Read(NamedTuple, Generic[_M]):
    parts: Sequence[str]
    runs: Sequence[_Run]
    plain: Mapping[str, _Run]
    """By hash, those that just continue a list."""
    manifest: _M


class ManifestReader(Generic[_M]):
    """Keeps the entries of each audience's last manifest, by their part's hash. Threads may share one.

    `kind` is a struct with `attachments` and `documents`. Nobody changes a manifest that this gives, or its entries.
    """

    def __init__(self, kind: type[_M], sound: SoundRecords) -> None:
        self._kind, self._sound = kind, sound
        self._last: dict[str, _Read[_M]] = {}

    def read(self, store: Store, snapshot_id: str, record: Record) -> _M:
        return self._read(store, snapshot_id, record).manifest

    def apart_from(self, store: Store, snapshot_id: str, record: Record, parts: Container[str]) -> _M:
        """Without the entries of these parts."""
        read = self._read(store, snapshot_id, record)
        pairs = zip(read.parts, read.runs, strict=True)
        return _joined(read.manifest, [run for digest, run in pairs if digest not in parts])

    def _read(self, store: Store, snapshot_id: str, record: Record) -> _Read[_M]:
        last = self._last.get(record.audience)
        known = last.plain if last else {}
        if not self._sound.has(snapshot_id, record.parts):
            pairs = zip(record.parts, store.parts(snapshot_id, record), strict=True)
            fresh = [part for digest, part in pairs if digest not in known]
            self._sound.note(snapshot_id, record.parts)
        elif last and last.parts == record.parts:
            return last
        else:
            fresh = store.read_all([digest for digest in record.parts if digest not in known])
        # Without some parts that just continue a list, it is still a manifest.
        rest: Any = decode_manifest(snapshot_id, b"".join(fresh), self._kind)
        found = list(_runs(rest.attachments, rest.documents))
        if len(found) != len(fresh):  # Another release cut it elsewhere.
            rest = decode_manifest(snapshot_id, store.manifest_json(snapshot_id), self._kind)
            return _Read([snapshot_id], [_Run(rest.attachments, rest.documents)], {}, rest)

        decoded = iter(found)
        runs = [known.get(digest) or next(decoded) for digest in record.parts]
        plain = dict(zip(record.parts, runs, strict=True))
        for place in (0, next((place for place, run in enumerate(runs) if run.documents), 0), -1):
            plain.pop(record.parts[place], None)
        read = self._last[record.audience] = _Read(record.parts, runs, plain, _joined(rest, runs))
        return read


def _joined(manifest: _M, runs: Sequence[_Run]) -> _M:
    attachments = tuple(chain.from_iterable([run.attachments for run in runs]))
    documents = tuple(chain.from_iterable([run.documents for run in runs]))
    return cast(_M, replace(cast(Struct, manifest), attachments=attachments, documents=documents))


def _runs(attachments: Sequence[Any], documents: Sequence[Any]) -> Iterator[_Run]:
    held: tuple[list[Any], list[Any]] = [], []
    for kind, entries in enumerate((attachments, documents)):
        for entry in entries:
            held[kind].append(entry)
            if ends_part(entry):
                yield _Run(*map(tuple, held))
                held = [], []
    yield _Run(*map(tuple, held))
