"""Who published or shared what. `publish_commit` adds a publish's entry, from the Cause that it is given."""

from datetime import UTC, datetime
from typing import Any

from msgspec import UNSET, Struct, UnsetType, structs
from sqlalchemy import Connection, Row, insert, select

from reader_service.database.tables import audit

AREAS = "areas"
"""The kind of an entry, and of an operation, that comes from the Areas page."""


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
    area: str | UnsetType = UNSET
    """The one that was added, changed or removed. Only for an admin, and for those who may enter it."""

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> "Entry":
        values = {name: getattr(row, name) for name in cls.__struct_fields__ if name != "area"}
        values |= {"published_at": datetime.fromtimestamp(row.published_at, UTC), "share_id": row.share_id or UNSET}
        if row.kind == AREAS:
            values["message"], _, area = row.message.partition("\n")
            values["area"] = area or UNSET
        return cls(**values)


def area_message(verb: str, name: str) -> str:
    """As it is stored. `Entry.of` takes the name out again, since not every publisher may know it."""
    return f"{verb} an area\n{name}"


def record(connection: Connection, entry_id: str, entry: Entry) -> None:
    """Once, however often it is called with this id."""
    if find(connection, entry_id) is None:
        stored = {"id": entry_id, "published_at": entry.published_at.timestamp(), "share_id": entry.share_id or None}
        values = {name: value for name, value in structs.asdict(entry).items() if name != "area"}
        connection.execute(insert(audit).values(values | stored))


def find(connection: Connection, entry_id: str) -> Entry | None:
    row = connection.execute(select(audit).where(audit.c.id == entry_id)).first()
    return Entry.of(row) if row else None
