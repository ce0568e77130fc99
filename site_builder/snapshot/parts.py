"""Encodes a manifest in parts, which the store keeps as objects like any other.

Joined, the parts are the very bytes that hash to the snapshot's id. Where they are cut depends only on paths, so a
change to one note makes one new part, and the others are shared with earlier snapshots.
"""

import hashlib
from collections.abc import Container, Iterator, Mapping, Sequence
from operator import is_
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import msgspec
from msgspec.structs import replace

if TYPE_CHECKING:
    from site_builder.snapshot.model import SnapshotManifest

_ENTRIES_PER_PART = 8
"""It divides 256, so the last byte of a hash decides."""
_PARTS_PER_STEP = 8


class Entry(Protocol):
    """A document or an attachment."""

    @property
    def path(self) -> str: ...


class Part(NamedTuple):
    digest: str
    data: bytes
    attachments: tuple[Any, ...]
    documents: tuple[Any, ...]

    def without(self, encoded: Container[bytes]) -> "Part":
        """The same bytes, listing only the entries that are not among these."""
        lists = (self.attachments, self.documents)
        kept = (tuple(entry for entry in entries if canonical_json(entry) not in encoded) for entries in lists)
        return Part(self.digest, self.data, *kept)


def canonical_json(value: object) -> bytes:
    """UTF-8, keys sorted, no spaces, and only what JSON requires escaped."""
    return msgspec.json.encode(value, order="sorted")


def ends_part(entry: Entry) -> bool:
    return hashlib.sha256(entry.path.encode()).digest()[-1] % _ENTRIES_PER_PART == 0


def part_as_json(part: bytes, *, first: bool, last: bool) -> bytes:
    """Closes the list at each cut. What continues a list comes under `documents`, after a null, attachments too."""
    return (b"" if first else b'{"documents":[null') + part + (b"" if last else b"]}")


class _Encoded(NamedTuple):
    parts: Sequence[Part] = ()
    plain: Mapping[int, Part] = {}
    """Those that only continue a list, by the identity of their first entry."""
    steps: Sequence["hashlib._Hash"] = ()
    """The hash as it stood after every few parts."""


class Encoder:
    """Encodes only the entries that are not the very objects of the audience's last manifest. Threads may share one.

    Equality would not do: `1` equals `true`.
    """

    def __init__(self) -> None:
        self._last: dict[str, _Encoded] = {}

    def encode(self, manifest: "SnapshotManifest") -> tuple[str, tuple[Part, ...]]:
        """The snapshot's id, and the parts."""
        last, plain = self._last.get(manifest.audience, _Encoded()), dict[int, Part]()
        parts = tuple(_parts(manifest, last.plain, plain))
        steps = _hash(parts, last)
        self._last[manifest.audience] = _Encoded(parts, plain, steps)
        return steps[-1].hexdigest(), parts


def _parts(manifest: "SnapshotManifest", known: Mapping[int, Part], plain: dict[int, Part]) -> Iterator[Part]:
    """Fills in `plain`."""
    frame = canonical_json(replace(manifest, attachments=(), documents=()))
    first = frame.index(b'"attachments":[]') + len(b'"attachments":[')
    second = frame.index(b'"documents":[]', first) + len(b'"documents":[')
    lists: list[tuple[tuple[Entry, ...], bytes]] = [
        (manifest.attachments, frame[first:second]),
        (manifest.documents, frame[second:]),
    ]
    data, held = frame[:first], list[tuple[Entry, ...]]([(), ()])
    for kind, (entries, closing) in enumerate(lists):
        start = 0
        while start < len(entries):
            part = known.get(id(entries[start])) if start else None
            own = (part.attachments or part.documents) if part else ()
            if not (own and len(run := entries[start : start + len(own)]) == len(own) and all(map(is_, run, own))):
                stop = next((at + 1 for at in range(start, len(entries)) if ends_part(entries[at])), None)
                run = held[kind] = entries[start:stop]
                data += (b"," if start else b"") + canonical_json(run)[1:-1]
                if stop is None:
                    break
                part, data, held = _part(data, *held), b"", [(), ()]
            assert part
            if start:
                plain[id(run[0])] = part
            yield part
            start += len(run)
        data += closing
    yield _part(data, *held)


def _part(data: bytes, attachments: tuple[Entry, ...], documents: tuple[Entry, ...]) -> Part:
    return Part(hashlib.sha256(data).hexdigest(), data, attachments, documents)


def _hash(parts: Sequence[Part], last: _Encoded) -> list["hashlib._Hash"]:
    """Goes on from the last step before the first part that differs."""
    pairs = enumerate(zip(parts, last.parts, strict=False))
    same = next((place for place, (new, old) in pairs if new.digest != old.digest), 0)
    steps = list(last.steps[: same // _PARTS_PER_STEP])
    for start in range(len(steps) * _PARTS_PER_STEP, len(parts), _PARTS_PER_STEP):
        steps.append(steps[-1].copy() if steps else hashlib.sha256())
        steps[-1].update(b"".join(part.data for part in parts[start : start + _PARTS_PER_STEP]))
    return steps
