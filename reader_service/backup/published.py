"""The part of a store that cannot be built again: what was published."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic, Refused
from site_builder.snapshot.blobs import Blobs
from site_builder.snapshot.damage import Damage
from site_builder.snapshot.publications import Publication, Publications, Published, Switch
from site_builder.snapshot.records import Record
from site_builder.snapshot.store import (
    OBJECTS,
    PUBLICATIONS,
    PUBLISHED,
    ROLLBACKS,
    Store,
    decode,
    object_key,
    pointer_key,
    record_key,
)

Streamed = tuple[str, Iterable[bytes]]


class PublishedBlobs:
    """All of it that is sound. The caller holds the workspace lock, so nothing is pruned meanwhile."""

    def __init__(self, blobs: Blobs) -> None:
        self._blobs, self._store = blobs, Store(blobs)
        log = Publications(blobs).readable_log()
        self._ids = sorted({snapshot_id for entry in log for snapshot_id in (entry.public, entry.internal)})
        self._damage = Damage(self._store, self._ids)
        self._faults: list[Diagnostic] = []

    def __iter__(self) -> Iterator[Streamed]:
        damage = self._damage
        # A manifest that cannot be read may need any object.
        checked = damage.check(damage.parts.union(self._store.objects() if damage.unopened else ()))
        for digest in filter(checked.get, checked):
            yield object_key(digest), self._store.stream(digest)
        yield from self._names(map(record_key, self._ids), Record)
        yield from self._names(self._blobs.list(PUBLICATIONS), Publication)
        yield from self._names(self._blobs.list(ROLLBACKS), Switch)
        yield from self._names([pointer_key(PUBLISHED)], Published)

    def left_out(self) -> list[Diagnostic]:
        """A warning for each file of the store that the iteration found missing or damaged."""
        faults = (*self._faults, *self._damage.diagnostics(self._damage.losses()))
        by_file = {found.path: found for found in faults}
        return [replace(found, severity="warning", message=f"Left out. {found.message}") for found in by_file.values()]

    def _names(self, keys: Iterable[str], kind: type) -> Iterator[Streamed]:
        for key in keys:
            try:
                if (data := self._blobs.get(key)) is not None:
                    decode(key, data, kind)
                    yield key, [data]
            except Refused as refusal:
                self._faults += refusal.diagnostics


def put_published(blobs: Blobs, source: Iterable[Streamed]) -> None:
    """In the store's own order: what is named is durable before its name."""
    names: list[Streamed] = []

    def objects() -> Iterator[Streamed]:
        for blob in source:
            if blob[0].startswith(OBJECTS):
                yield blob
            else:
                names.append(blob)

    with Store(blobs).writing():
        blobs.put(objects())
    for key in {*blobs.list(PUBLICATIONS), *blobs.list(ROLLBACKS)}.difference(key for key, _ in names):
        blobs.delete(key)
    blobs.put(blob for blob in names if blob[0] != pointer_key(PUBLISHED))
    blobs.put(blob for blob in names if blob[0] == pointer_key(PUBLISHED))
    if pointer_key(PUBLISHED) not in dict(names):
        blobs.delete(pointer_key(PUBLISHED))
