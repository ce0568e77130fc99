"""Who published or shared what. `publish_commit` adds a publish's entry, from the Cause that it is given."""

from datetime import UTC, datetime
from typing import Any

from msgspec import UNSET, Struct, UnsetType, convert, structs, to_builtins
from sqlalchemy import Connection, Row, insert, select

from reader_service.database.tables import audit

AREAS = "areas"
"""The kind of an entry, and of an operation, that comes from the Areas page."""
SYNC = "sync"
MOST_COMMITS = 200
"""That one entry, or one version, lists."""
_NOT_PLAIN_COLUMNS = ("area", "commits", "more_commits", "notes")


class Commit(Struct, frozen=True):
    revision: str
    authored_at: datetime
    authors: list[str]
    """Its author, then each `Co-authored-by`."""
    message: str
    files: list[str]


class RecordedCommit(Commit, frozen=True, omit_defaults=True):
    """A stored format, which no reader is given as it is."""

    merged: list[str] = []
    """The files that a merge takes from its other parents."""
    is_cut: bool = False
    """Set on the last one, if its entry had more than are kept."""
    addresses: dict[str, str] = {}
    """Its authors' e-mail addresses by name, which tell whose commit it is."""

    @property
    def about(self) -> list[str]:
        return [*self.files, *self.merged]


class Note(Struct, frozen=True):
    """What a writer told the reviewer on submitting drafts."""

    author: str
    text: str
    paths: list[str]
    """The drafts' vault paths."""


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
    commits: list[Commit] = []
    """Newest first: those that a sync brought, or that someone made in the working copy."""
    more_commits: bool = False
    notes: list[Note] = []

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> "Entry":
        """Without its commits and notes, of which each is judged by itself."""
        values = {name: getattr(row, name) for name in cls.__struct_fields__ if name not in _NOT_PLAIN_COLUMNS}
        values |= {"published_at": datetime.fromtimestamp(row.published_at, UTC), "share_id": row.share_id or UNSET}
        if row.kind == AREAS:
            values["message"], _, area = row.message.partition("\n")
            values["area"] = area or UNSET
        return cls(**values)

    def with_commits(self, commits: list[Commit], *, is_cut: bool) -> "Entry":
        return structs.replace(self, commits=commits[:MOST_COMMITS], more_commits=is_cut or len(commits) > MOST_COMMITS)


def commits_in(row: Row[*tuple[Any, ...]]) -> list[RecordedCommit]:
    return convert(row.commits, list[RecordedCommit])


def notes_in(row: Row[*tuple[Any, ...]]) -> list[Note]:
    return convert(row.notes, list[Note])


def area_message(verb: str, name: str) -> str:
    """As it is stored. `Entry.of` takes the name out again, since not every publisher may know it."""
    return f"{verb} an area\n{name}"


def record(connection: Connection, entry_id: str, entry: Entry) -> None:
    """Once, however often it is called with this id."""
    if find(connection, entry_id) is None:
        stored = {"id": entry_id, "published_at": entry.published_at.timestamp(), "share_id": entry.share_id or None}
        stored |= {"commits": to_builtins(entry.commits), "notes": to_builtins(entry.notes)}
        values = {name: value for name, value in structs.asdict(entry).items() if name not in _NOT_PLAIN_COLUMNS}
        connection.execute(insert(audit).values(values | stored))


def find(connection: Connection, entry_id: str) -> Entry | None:
    row = connection.execute(select(audit).where(audit.c.id == entry_id)).first()
    return Entry.of(row) if row else None


def last_revision(connection: Connection) -> str | None:
    """The commit of the newest publish."""
    publishes = select(audit.c.revision).where(audit.c.share_id.is_(None))
    return connection.scalars(publishes.order_by(audit.c.number.desc()).limit(1)).first()
