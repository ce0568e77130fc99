"""Who published what. `publish_commit` adds the entries, from the Cause that it is given."""

from datetime import UTC, datetime
from functools import lru_cache
from itertools import zip_longest

from msgspec import Struct, structs
from sqlalchemy import Connection, insert, select

from reader_service.database.tables import audit
from reader_service.documents.scope import Scope
from reader_service.publishing.stored_paths import stored_paths
from site_builder.diagnostics import Refused
from site_builder.source.config import CONFIG_FILE
from site_builder.source.globs import Exclusion
from site_builder.source.manifest import MANIFEST_FILES
from site_builder.workspace import Workspace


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
    """The workspace paths that the commit changed. A page leaves out those that readers may not know of."""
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


def page(workspace: Workspace, connection: Connection, scope: Scope, before: int | None, limit: int) -> AuditPage:
    scope.require_everything()
    query = select(audit).order_by(audit.c.number.desc()).limit(limit + 1)
    rows = connection.execute(query if before is None else query.where(audit.c.number < before)).all()
    entries, readable = [], _ReadableFiles(workspace)
    for row, earlier in zip_longest(rows[:limit], rows[1:]):
        values = {name: getattr(row, name) for name in Entry.__struct_fields__}
        values["published_at"] = datetime.fromtimestamp(row.published_at, UTC)
        values["files"] = readable.among(row.files, [found.snapshot_id for found in (row, earlier) if found])
        entries.append(Entry(**values))
    return AuditPage(entries, str(rows[limit - 1].number) if len(rows) > limit else None)


class _ReadableFiles:
    """Judged when the trail is read, since a later `exclude` withdraws a path from older snapshots too."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._current = workspace, {CONFIG_FILE, *MANIFEST_FILES.values()}
        self._exclude: list[str] = []
        self._files_of = lru_cache(2)(self._read)
        if published := workspace.publications().current():
            newest = stored_paths(workspace, published.newest.internal)
            self._current |= newest.files(workspace.config.content)
            self._exclude = newest.exclude

    def among(self, files: list[str], snapshot_ids: list[str]) -> list[str]:
        """Those that readers have, or had in one of these snapshots."""
        return [
            path
            for path in files
            if path in self._current or any(path in self._files_of(found) for found in snapshot_ids)
        ]

    def _read(self, snapshot_id: str) -> set[str]:
        try:
            stored = stored_paths(self._workspace, snapshot_id)
        except Refused:  # It was pruned, or is damaged.
            return set()
        exclusion = Exclusion(self._exclude, {entry.path for entry in (*stored.documents, *stored.attachments)})
        return stored.files(self._workspace.config.content, exclusion.matches)
