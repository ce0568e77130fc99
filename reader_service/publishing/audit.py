"""Who published what. `publish_commit` adds the entries, from the Cause that it is given."""

from datetime import UTC, datetime

from msgspec import Struct, structs
from sqlalchemy import Connection, insert, select

from reader_service.database.tables import audit
from reader_service.documents.scope import Scope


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
    """The workspace paths that the commit changed."""
    made_public: list[str]


class AuditPage(Struct):
    entries: list[Entry]
    """Newest first."""
    next_cursor: str | None


def record(connection: Connection, entry_id: str, entry: Entry) -> None:
    """Once, however often it is called with this id."""
    if connection.scalar(select(audit.c.number).where(audit.c.id == entry_id)) is None:
        values = structs.asdict(entry) | {"id": entry_id, "published_at": entry.published_at.timestamp()}
        connection.execute(insert(audit).values(values))


def page(connection: Connection, scope: Scope, before: int | None, limit: int) -> AuditPage:
    scope.require_everything()
    query = select(audit).order_by(audit.c.number.desc()).limit(limit + 1)
    rows = connection.execute(query if before is None else query.where(audit.c.number < before)).all()
    entries = []
    for row in rows[:limit]:
        values = {name: getattr(row, name) for name in Entry.__struct_fields__}
        values["published_at"] = datetime.fromtimestamp(row.published_at, UTC)
        entries.append(Entry(**values))
    return AuditPage(entries, str(rows[limit - 1].number) if len(rows) > limit else None)
