"""The snapshot store: write-once objects named by hash, a record for each manifest, and named pointers.

Objects are written before the record that names them, and records before a pointer, each durable before the next.
So whatever a reader can find is whole, without a lock and whenever a writer was killed.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Protocol, TypeVar

import msgspec

from site_builder.chunks import Content, checked, hash_and_size
from site_builder.diagnostics import Refused, error
from site_builder.snapshot.blobs import Blobs, map_over
from site_builder.snapshot.journal import undone_on_failure
from site_builder.snapshot.model import FORMAT, Snapshot, SnapshotManifest, canonical_json, sha256
from site_builder.snapshot.parts import Encoder, Part, part_as_json
from site_builder.snapshot.records import Moment, Pointer, Record

if TYPE_CHECKING:
    from site_builder.snapshot.reopening import ManifestReader

STORE_FOLDER = "snapshots"
STORE_FORMAT = 1
BUILT = "built"
"""The pointer to the last build."""
PUBLISHED = "published"
"""The pointer to what the service serves."""

REPAIR = "Run `pressmark snapshot repair`, or restore it from a backup."

_FORMAT_KEY, _UNUSED_KEY = "store.json", "unused.json"
OBJECTS, _RECORDS, _POINTERS = "objects/", "manifests/", "pointers/"
PUBLICATIONS, ROLLBACKS = "publications/", "rollbacks/"
_IGNORE_KEY, _IGNORE_RULES = ".gitignore", b"*\n!/README.md\n"
STORE_ENTRIES = frozenset(key.rstrip("/") for key in (_FORMAT_KEY, OBJECTS, _RECORDS, _POINTERS, PUBLICATIONS))

_T = TypeVar("_T")


class _Versioned(msgspec.Struct):
    format: int


class _Entries(msgspec.Struct):
    attachments: list[msgspec.Raw] = []
    documents: list[msgspec.Raw] = []


class Ledger(Protocol):
    """Knows which objects are as they were when they were last written or found sound."""

    def lacking(self, digests: Iterable[str], read_back: Callable[[list[str]], Collection[str]]) -> Collection[str]: ...

    def note_written(self, digests: Iterable[str], etags: Mapping[str, str], parts: Mapping[str, bytes]) -> None: ...

    def close(self) -> None:
        """A writer has finished, and what it wrote stays."""


class Store:
    def __init__(self, blobs: Blobs, ledger: Ledger | None = None) -> None:
        self._blobs, self._ledger = blobs, ledger
        if (data := blobs.get(_FORMAT_KEY)) is not None:
            _require_format(_FORMAT_KEY, data, STORE_FORMAT)

    def ids(self) -> list[str]:
        return [key.removeprefix(_RECORDS).removesuffix(".json") for key in self._blobs.list(_RECORDS)]

    def objects(self) -> list[str]:
        return [key.rpartition("/")[2] for key in self._blobs.list(OBJECTS)]

    def pointers(self) -> list[str]:
        return [key.removeprefix(_POINTERS).removesuffix(".json") for key in self._blobs.list(_POINTERS)]

    def pointer(self, name: str) -> Pointer | None:
        key = pointer_key(name)
        data = self._blobs.get(key)
        return None if data is None else decode(key, data, Pointer)

    def record(self, snapshot_id: str) -> Record:
        if not snapshot_id.isalnum() or (data := self._blobs.get(record_key(snapshot_id))) is None:
            raise _unknown(snapshot_id)
        return _decode_record(record_key(snapshot_id), data)

    def require(self, snapshot_id: str) -> None:
        if not (snapshot_id.isalnum() and self._blobs.has(record_key(snapshot_id))):
            raise _unknown(snapshot_id)

    def read(self, digest: str) -> bytes:
        key = object_key(digest)
        data = self._blobs.get(key)
        if data is None:
            raise _damaged(key, "is missing")
        if sha256(data) != digest:
            raise _damaged(key, "does not match its hash")
        return data

    def read_all(self, digests: Collection[str]) -> list[bytes]:
        return map_over(self._blobs, self.read, digests)

    def stream(self, digest: str) -> Iterator[bytes]:
        """As `read`, for an object of any size. Damage raises Refused before the last chunk."""
        key = object_key(digest)
        try:
            yield from checked(self._blobs.stream(key), digest, partial(_damaged, key, "does not match its hash"))
        except FileNotFoundError:
            raise _damaged(key, "is missing") from None

    def read_range(self, digest: str, start: int, stop: int, range_digest: str) -> bytes:
        """`range_digest` is the hash that these bytes had when `stream` found the object sound."""
        key = object_key(digest)
        if sha256(data := self._blobs.get_range(key, start, stop) or b"") != range_digest:
            raise _damaged(key, "has changed or gone since it was checked")
        return data

    def faults(self, digests: Collection[str]) -> dict[str, Refused]:
        """Reads these objects back, and gives those that are missing or damaged."""

        def fault(digest: str) -> Refused | None:
            try:
                for _ in self.stream(digest):
                    pass
            except Refused as refusal:
                return Refused(*refusal.diagnostics)  # Without its traceback, which holds a chunk.
            return None

        found = zip(digests, map_over(self._blobs, fault, digests), strict=True)
        return {digest: refusal for digest, refusal in found if refusal}

    def lacking(self, digests: Iterable[str]) -> Collection[str]:
        """As `faults`, but an object is not read again while its ETag, or its file's size and times, stay the same."""
        distinct = dict.fromkeys(digests)
        return self._ledger.lacking(distinct, self.faults) if self._ledger else self.faults(distinct)

    def parts(self, snapshot_id: str, record: Record) -> list[bytes]:
        parts = self.read_all(record.parts)
        if hash_and_size(parts)[0] != snapshot_id:
            raise _damaged(record_key(snapshot_id), "lists parts that do not hash to its id")
        return parts

    def manifest_json(self, snapshot_id: str) -> bytes:
        """The bytes that were stored. Encoding the manifest again would add the fields of later versions."""
        return b"".join(self.parts(snapshot_id, self.record(snapshot_id)))

    def open(self, snapshot_id: str, reader: "ManifestReader[SnapshotManifest] | None" = None) -> Snapshot:
        """With a `reader`, the parts that it has in memory may not be read again."""
        record = self.record(snapshot_id)
        if reader:
            manifest = reader.read(self, snapshot_id, record)
        else:
            manifest = decode_manifest(snapshot_id, b"".join(self.parts(snapshot_id, record)), SnapshotManifest)
        if record != Record.of(manifest, record.stored_at, record.parts):
            raise _damaged(record_key(snapshot_id), "disagrees with its manifest")
        return Snapshot(snapshot_id, manifest, self.read, stream=self.stream)

    @contextmanager
    def writing(self) -> Iterator["Store"]:
        """This store, for a writer that holds the workspace lock. If the block fails, its writes are undone."""
        with undone_on_failure(self._blobs) as blobs:
            first = {_IGNORE_KEY: _IGNORE_RULES, _FORMAT_KEY: canonical_json(_Versioned(STORE_FORMAT))}
            blobs.put((key, data) for key, data in first.items() if blobs.get(key) is None)
            yield Store(blobs, self._ledger)
        if self._ledger:
            self._ledger.close()

    def add(self, snapshot: Snapshot, trusted: str | None = None) -> None:
        """Writes what the store lacks of the snapshot, and mends what it holds damaged.

        `trusted` is the id of a stored snapshot. What the two have in common is not checked.
        """
        parts = snapshot.parts or Encoder().encode(snapshot.manifest)[1]
        self._add_objects(snapshot, self._in_doubt(snapshot.manifest.audience, parts, trusted))
        record = Record.of(snapshot.manifest, datetime.now(UTC), (part.digest for part in parts))
        with suppress(Refused):
            stored = self.record(snapshot.id)
            if stored == msgspec.structs.replace(record, stored_at=stored.stored_at):
                return
        self._blobs.put([(record_key(snapshot.id), canonical_json(record))])

    def point(self, name: str, pointer: Pointer) -> None:
        self._blobs.put([(pointer_key(name), canonical_json(pointer))])

    def remove(self, snapshot_id: str) -> None:
        """Its objects stay."""
        self._blobs.delete(record_key(snapshot_id))

    def remove_object(self, digest: str) -> None:
        self._blobs.delete(object_key(digest))

    def unused(self) -> dict[str, datetime]:
        """Since when no snapshot has needed an object. If this is lost, the objects only stay longer."""
        with suppress(Refused):
            return decode(_UNUSED_KEY, self._blobs.get(_UNUSED_KEY) or b"{}", dict[str, Moment])
        return {}

    def note_unused(self, since: Mapping[str, datetime]) -> None:
        self._blobs.put([(_UNUSED_KEY, msgspec.json.encode(since))])

    def _in_doubt(self, audience: str, parts: Sequence[Part], trusted: str | None) -> Sequence[Part]:
        """The parts that the trusted snapshot lacks, each with only the entries that it lacks."""
        with suppress(Refused):
            if trusted and (record := self.record(trusted)).audience == audience:
                stored = set(record.parts)
                replaced = list(stored.difference([part.digest for part in parts]))
                known: set[bytes] = set()
                for digest, data in zip(replaced, self.read_all(replaced), strict=True):
                    whole = part_as_json(data, first=digest == record.parts[0], last=digest == record.parts[-1])
                    entries = decode(object_key(digest), whole, _Entries)
                    known.update(map(bytes, (*entries.attachments, *entries.documents)))
                return [part.without(known) for part in parts if part.digest not in stored]
        return parts

    def _add_objects(self, snapshot: Snapshot, parts: Sequence[Part]) -> None:
        """These parts, and the objects that their entries name."""

        def content(digest: str) -> Content:
            return encoded.get(digest) or (snapshot.chunks if digest in attachments else snapshot.read)(digest)

        encoded = {part.digest: part.data for part in parts}
        in_doubt = msgspec.structs.replace(
            snapshot.manifest,
            attachments=tuple(entry for part in parts for entry in part.attachments),
            documents=tuple(entry for part in parts for entry in part.documents),
        )
        attachments = {attachment.sha256 for attachment in in_doubt.attachments}
        if lacking := self.lacking([*in_doubt.objects(), *encoded]):
            etags = self._blobs.put((object_key(digest), content(digest)) for digest in lacking)
            if self._ledger:
                self._ledger.note_written(lacking, etags, encoded)


def object_key(digest: str) -> str:
    return f"{OBJECTS}{digest[:2]}/{digest}"


def record_key(snapshot_id: str) -> str:
    return f"{_RECORDS}{snapshot_id}.json"


def pointer_key(name: str) -> str:
    return f"{_POINTERS}{name}.json"


def decode(key: str, data: bytes, kind: type[_T]) -> _T:
    try:
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as problem:
        raise _damaged(key, f"cannot be read ({problem})") from problem


def decode_manifest(snapshot_id: str, data: bytes, kind: type[_T]) -> _T:
    _require_format(record_key(snapshot_id), data, FORMAT)
    return decode(record_key(snapshot_id), data, kind)


@lru_cache(4)
def _decode_record(key: str, data: bytes) -> Record:
    """A publish reads the same few again and again, and each lists every part."""
    return decode(key, data, Record)


def _unknown(snapshot_id: str) -> Refused:
    message = f"There is no snapshot {snapshot_id}. `pressmark snapshot list` shows those that there are."
    return Refused(error("unknown_snapshot", message))


def _require_format(key: str, data: bytes, known: int) -> None:
    found = decode(key, data, _Versioned).format
    if found > known:
        message = f"This has format {found}, and this Pressmark reads up to format {known}. Upgrade Pressmark."
        raise Refused(error("newer_format", message, f"{STORE_FOLDER}/{key}"))


def _damaged(key: str, fault: str) -> Refused:
    if key == pointer_key(PUBLISHED):
        remedy = "Restore it from a backup, or delete it and run `pressmark sync`."
    elif key == _FORMAT_KEY or key.startswith((PUBLICATIONS, ROLLBACKS, _POINTERS)):
        remedy = "Restore it from a backup, or delete it."
    else:
        remedy = REPAIR
    message = f"This file of the store {fault}. {remedy}"
    return Refused(error("damaged_store", message, f"{STORE_FOLDER}/{key}"))
