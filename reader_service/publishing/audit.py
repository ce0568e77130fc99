"""Who published or shared what. `publish_commit` adds a publish's entry, from the Cause that it is given."""

from datetime import UTC, datetime
from typing import Any

from msgspec import UNSET, Struct, UnsetType, structs
from sqlalchemy import Connection, Row, insert, select

from reader_service.database.tables import audit


class Entry(Struct, frozen=True, kw_only=True):
    published_at: datetime
    kind: str
    publisher: str
    authors: list[str]
    message: str
    operation_id: str | None
    revision: str
    snapshot_id: str
    files: list[str]
    """The workspace paths that the commit changed. A page leaves out those that its reader may not know of."""
    made_public: list[str]
    """Also what left an area."""
    share_id: str | UnsetType = UNSET
    """Of the link that was made or revoked. Its note is in `files`."""

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> "Entry":
        values = {name: getattr(row, name) for name in cls.__struct_fields__}
        values |= {"published_at": datetime.fromtimestamp(row.published_at, UTC), "share_id": row.share_id or UNSET}
        return cls(**values)


def record(connection: Connection, entry_id: str, entry: Entry) -> None:
    """Once, however often it is called with this id."""
    if find(connection, entry_id) is None:
        stored = {"id": entry_id, "published_at": entry.published_at.timestamp(), "share_id": entry.share_id or None}
        connection.execute(insert(audit).values(structs.asdict(entry) | stored))


def find(connection: Connection, entry_id: str) -> Entry | None:
    row = connection.execute(select(audit).where(audit.c.id == entry_id)).first()
    return Entry.of(row) if row else None
