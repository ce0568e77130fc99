"""How the store keeps a manifest: as a small record that lists its parts, which are objects like any other.

Joined, the parts are the very bytes that hash to the snapshot's id. Where they are cut depends only on paths, so a
change to one note rewrites one part, and the others are shared with earlier snapshots.
"""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from itertools import pairwise
from typing import Annotated

from msgspec import Meta, Struct

from site_builder.snapshot.model import (
    Attachment,
    Audience,
    Document,
    Snapshot,
    SnapshotManifest,
    canonical_json,
)

Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
Moment = Annotated[datetime, Meta(tz=True)]

_ENTRIES_PER_PART = 8
"""It divides 256, so the last byte of a hash decides."""


class Record(Struct, frozen=True):
    audience: Audience
    revision: str | None
    working_draft: bool
    documents: int
    stored_at: Moment
    """When this store first held the snapshot. It is no part of the id."""
    parts: tuple[Hash, ...]

    @classmethod
    def of(cls, manifest: SnapshotManifest, stored_at: datetime, parts: Iterable[str]) -> "Record":
        count = len(manifest.documents)
        return cls(manifest.audience, manifest.revision, manifest.working_draft, count, stored_at, tuple(parts))


class Pointer(Struct, frozen=True):
    """Both audiences' snapshots of one state of the vault. They move together."""

    public: Hash
    internal: Hash


def cut_into_parts(snapshot: Snapshot) -> list[bytes]:
    manifest = snapshot.manifest
    whole = snapshot.encoded or canonical_json(manifest)
    entries: list[Attachment | Document] = [*manifest.attachments, *manifest.documents]  # As the sorted keys fall.
    cuts = [0]
    for entry in entries:
        if hashlib.sha256(entry.path.encode()).digest()[-1] % _ENTRIES_PER_PART == 0:
            encoded = canonical_json(entry)
            cuts.append(whole.index(encoded, cuts[-1]) + len(encoded))
    return [whole[start:end] for start, end in pairwise([*cuts, len(whole)])]


def part_as_json(part: bytes, *, first: bool, last: bool) -> bytes:
    """Closes the list at each cut. What continues a list comes under `documents`, after a null, attachments too."""
    return (b"" if first else b'{"documents":[null') + part + (b"" if last else b"]}")
