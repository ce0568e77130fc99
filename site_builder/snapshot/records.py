"""How the store keeps a manifest: as a small record that lists its parts."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from site_builder.snapshot.model import Audience, SnapshotManifest

Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
Moment = Annotated[datetime, Meta(tz=True)]

_HASH_DIGITS, _HEXADECIMAL = 64, b"0123456789abcdef"


class Record(Struct, frozen=True):
    audience: Audience
    revision: str | None
    working_draft: bool
    documents: int
    stored_at: Moment
    """When this store first held the snapshot. It is no part of the id."""
    parts: tuple[str, ...]

    def __post_init__(self) -> None:
        """Checks them all at once, since a pattern for each would take most of the time to decode a record."""
        if {*map(len, self.parts)} - {_HASH_DIGITS} or "".join(self.parts).encode().translate(None, _HEXADECIMAL):
            raise ValueError("a part is no hash")

    @classmethod
    def of(cls, manifest: SnapshotManifest, stored_at: datetime, parts: Iterable[str]) -> "Record":
        count = len(manifest.documents)
        return cls(manifest.audience, manifest.revision, manifest.working_draft, count, stored_at, tuple(parts))


class Pointer(Struct, frozen=True):
    """Both audiences' snapshots of one state of the vault. They move together."""

    public: Hash
    internal: Hash
