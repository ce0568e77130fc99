"""What the audit trail adds to the versions of one note: who wrote each and why, and the rollbacks between them."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from reader_service.database.connection import Database
from reader_service.database.tables import audit
from reader_service.documents.versions import Version
from reader_service.documents.view import View
from reader_service.publishing.audit import MOST_COMMITS, SYNC, Commit, Note
from reader_service.publishing.audit_reading import NEWEST_FIRST, AuditReading, AuditRow, authors_of
from site_builder.source.names import nfc

_IDS_AT_ONCE = 500


class AuditedVersion(Version, frozen=True, kw_only=True):
    publisher: str
    authors: list[str]
    commits: Annotated[list[Commit], Meta(description="Those that changed this note, newest first.")]
    notes: Annotated[list[Note], Meta(description="What its author wrote when submitting it for review.")]


class Rollback(Struct, frozen=True):
    """A rollback, or its release, that gave readers another source of the note."""

    kind: Literal["rollback", "release"]
    published_at: datetime
    snapshot_id: str
    """What was served from then on."""
    has_document: bool


class Versions(Struct):
    snapshot_id: str
    items: list[AuditedVersion]
    rollbacks: list[Rollback]


def versions_told(
    database: Database, reading: AuditReading, view: View, path: str, versions: list[Version]
) -> Versions:
    path = document.path if (document := view.whole.find(path)) else nfc(path)
    rows = _first_rows(database, [version.snapshot_id for version in versions])
    items = [_audited(reading, path, version, rows.get(version.snapshot_id)) for version in versions]
    return Versions(view.snapshot_id, items, list(_rollbacks(reading, view, path))[::-1])


def _first_rows(database: Database, snapshot_ids: list[str]) -> dict[str, AuditRow]:
    """A later row with the same snapshot changed nothing that readers have."""
    rows: list[AuditRow] = []
    with database.read() as connection:
        for start in range(0, len(snapshot_ids), _IDS_AT_ONCE):
            wanted = audit.c.snapshot_id.in_(snapshot_ids[start : start + _IDS_AT_ONCE])
            rows += connection.execute(NEWEST_FIRST.where(wanted, audit.c.share_id.is_(None)))
    return {row.snapshot_id: row for row in rows}


def _audited(reading: AuditReading, path: str, version: Version, row: AuditRow | None) -> AuditedVersion:
    if row is None:
        return AuditedVersion(**asdict(version), publisher="", authors=[], commits=[], notes=[])
    files = frozenset({reading.top + path, reading.past.source_path(version.snapshot_id, path)})
    own = reading.own_commit(row) if row.kind != SYNC and not files.isdisjoint(row.files) else None
    commits = [*filter(None, [own]), *reading.commits(row, files)][:MOST_COMMITS]
    # One commit may hold a whole vault.
    commits = [replace(each, files=[file for file in each.files if file in files]) for each in commits]
    notes = [note for note in reading.notes(row) if path in note.paths] if own and own.message else []
    publisher = row.publisher if commits else ""
    return AuditedVersion(
        **asdict(version), publisher=publisher, authors=authors_of(commits), commits=commits, notes=notes
    )


def _rollbacks(reading: AuditReading, view: View, path: str) -> Iterator[Rollback]:
    past = reading.past
    for switch in past.switches(until=None if view.served else view.snapshot_id):
        ids = [switch.internal, switch.left]
        if path in past.edited_between(*ids) and reading.knows(reading.top + path, ids):
            yield Rollback(switch.kind, switch.switched_at, switch.internal, bool(past.reads(switch.internal, path)))
