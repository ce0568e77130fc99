"""The part of a store that cannot be built again: what was published."""

from collections.abc import Iterator

from site_builder.snapshot.blobs import Blob, Blobs
from site_builder.snapshot.publications import Publications
from site_builder.snapshot.store import OBJECTS, PUBLICATIONS, PUBLISHED, Store, object_key, pointer_key, record_key


def published_blobs(blobs: Blobs) -> Iterator[Blob]:
    """Each is checked as it is read. The caller holds the workspace lock, so nothing is pruned meanwhile."""
    store, publications = Store(blobs), Publications(blobs)
    if (published := publications.current()) is None:
        return
    ids = {snapshot_id for entry in publications.log(published) for snapshot_id in (entry.public, entry.internal)}
    needed = {digest for found in ids for digest in (*store.record(found).parts, *store.open(found).manifest.objects())}
    yield from ((object_key(digest), store.read(digest)) for digest in sorted(needed))
    for key in (*map(record_key, sorted(ids)), *blobs.list(PUBLICATIONS), pointer_key(PUBLISHED)):
        if (data := blobs.get(key)) is not None:
            yield key, data


def put_published(blobs: Blobs, source: Iterator[Blob]) -> None:
    """In the store's own order: what is named is durable before its name."""
    names: list[Blob] = []

    def objects() -> Iterator[Blob]:
        for blob in source:
            if blob[0].startswith(OBJECTS):
                yield blob
            else:
                names.append(blob)

    with Store(blobs).writing():
        blobs.put(objects())
    for key in set(blobs.list(PUBLICATIONS)).difference(key for key, _ in names):
        blobs.delete(key)
    blobs.put(blob for blob in names if blob[0] != pointer_key(PUBLISHED))
    blobs.put(blob for blob in names if blob[0] == pointer_key(PUBLISHED))
    if not names:
        blobs.delete(pointer_key(PUBLISHED))
