"""The audit trail as one reader gets it. An entry that is only about notes which they cannot read is not there."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from msgspec import UNSET, Struct
from msgspec.structs import replace
from sqlalchemy import Row, select

from reader_service.database.connection import Database
from reader_service.database.tables import audit
from reader_service.documents.library import Library
from reader_service.documents.past import Past
from reader_service.documents.scope import Scope
from reader_service.errors import ServiceError
from reader_service.identity.accounts import Accounts
from reader_service.publishing.audit import AREAS, Entry
from reader_service.publishing.stored_paths import newest_paths, stored_paths
from site_builder.diagnostics import Refused
from site_builder.source.config import CONFIG_FILE
from site_builder.source.globs import Exclusion
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES
from site_builder.workspace import Workspace

_SETTINGS = frozenset({CONFIG_FILE, ACCESS_FILE, *MANIFEST_FILES.values()})
_SIDE_EFFECTS = frozenset(MANIFEST_FILES.values())
"""A publish may change these for the sake of a hidden note alone."""
_ROWS_AT_ONCE = 201
_other = audit.alias()
_SNAPSHOT_BEFORE = (
    select(_other.c.snapshot_id)
    .where(_other.c.number < audit.c.number, _other.c.share_id.is_(None), audit.c.share_id.is_(None))
    .order_by(_other.c.number.desc())
    .limit(1)
    .scalar_subquery()
)
_NEWEST_FIRST = select(audit, _SNAPSHOT_BEFORE.label("before")).order_by(audit.c.number.desc())


class AuditPage(Struct):
    entries: list[Entry]
    """Newest first."""
    next_cursor: str | None


class AuditTrail:
    def __init__(self, workspace: Workspace, database: Database, library: Library) -> None:
        self._workspace, self._database, self._library = workspace, database, library

    def page(self, scope: Scope, user_name: str, cursor: str | None, limit: int) -> AuditPage:
        is_admin = "admin" in Accounts(self._database).named(user_name).grants
        reading = _Reading(self._workspace, self._library, scope, user_name, is_admin=is_admin)
        rows = self._rows(None if cursor is None else self._number(cursor, reading))
        found = list(islice(((row, entry) for row in rows if (entry := reading.entry(row))), limit + 1))
        entries = [entry for _, entry in found[:limit]]
        if len(found) <= limit:
            return AuditPage(entries, None)
        # The gaps between numbers would count the hidden entries.
        last, _ = found[limit - 1]
        return AuditPage(entries, last.id if reading.is_narrowed else str(last.number))

    def _number(self, cursor: str, reading: "_Reading") -> int:
        if cursor.isdecimal() and not reading.is_narrowed:
            return int(cursor)
        with self._database.read() as connection:
            row = connection.execute(_NEWEST_FIRST.where(audit.c.id == cursor)).first()
        if row is None or reading.entry(row) is None:
            raise ServiceError("invalid", "This cursor leads nowhere. Begin again without one.")
        return int(row.number)

    def _rows(self, before: int | None) -> Iterator[Row[*tuple[Any, ...]]]:
        while True:
            query = _NEWEST_FIRST if before is None else _NEWEST_FIRST.where(audit.c.number < before)
            with self._database.read() as connection:
                rows = connection.execute(query.limit(_ROWS_AT_ONCE)).all()
            yield from rows
            if len(rows) < _ROWS_AT_ONCE:
                return
            before = rows[-1].number


class _Reading:
    """Judged when the trail is read, since a later `exclude` or area binds older snapshots too."""

    def __init__(self, workspace: Workspace, library: Library, scope: Scope, user_name: str, *, is_admin: bool) -> None:
        self._workspace, self._user_name, self._past = workspace, user_name, Past(library, scope)
        content = workspace.config.content
        self._top = top = "" if content == "." else f"{content}/"
        view = library.view(scope, library.published().newest.internal, history=True)
        self.is_narrowed = view.is_narrowed
        self._readable = {top + path for path in (*view.documents, *view.visible.attachment_paths)}
        self._readable |= {document.source_path for document in view.documents.values()}
        newest = newest_paths(workspace)
        self._current, self._exclude = _SETTINGS | newest.files(content), newest.exclude
        self._is_admin, self._entered = is_admin, {area.name for area in newest.areas if scope.reads([area])}
        self._files_of = lru_cache(2)(self._read)

    def entry(self, row: Row[*tuple[Any, ...]]) -> Entry | None:
        entry, snapshot_ids = Entry.of(row), [found for found in (row.snapshot_id, row.before) if found]
        if not (self._is_admin or entry.area in self._entered):
            entry = replace(entry, area=UNSET)
        if not (self.is_narrowed or any(map(self._past.is_narrowed, snapshot_ids))):
            return replace(entry, files=[file for file in entry.files if self._was_published(file, snapshot_ids)])
        files = [file for file in entry.files if file in _SETTINGS or self._may_know(file, snapshot_ids)]
        # These are vault paths, but for the sources of pointer pages.
        opened = [p for p in entry.made_public if p in self._readable or self._may_know(self._top + p, snapshot_ids)]
        hidden = {*entry.files, *entry.made_public} - {*files, *opened}
        # An edit of a hidden note may open an attachment to this reader, and must not show even then.
        if hidden and _SIDE_EFFECTS.issuperset(files) and (files != entry.files or not opened):
            return None
        entry = replace(entry, files=files, made_public=opened)
        # The message of a change to an area names no note.
        keeps_message = not hidden or entry.kind == AREAS or self._is_own(entry, hidden)
        return entry if keeps_message else replace(entry, message="", authors=[])

    def _is_own(self, entry: Entry, hidden: set[str]) -> bool:
        """Whoever renames a note gets their message back, and so cannot tell that hidden notes were mended."""
        names = (posixpath.basename(path).partition(".")[0].casefold() for path in hidden)
        return entry.publisher == self._user_name and not any(name in entry.message.casefold() for name in names)

    def _may_know(self, file: str, snapshot_ids: list[str]) -> bool:
        """What is not known to be open counts as hidden."""
        ids = snapshot_ids if file.startswith(self._top) else []
        reads = {self._past.reads(snapshot_id, file.removeprefix(self._top)) for snapshot_id in ids} - {None}
        return all(reads) and self._was_published(file, snapshot_ids) if reads else file in self._readable

    def _was_published(self, file: str, snapshot_ids: list[str]) -> bool:
        """Whether readers have it, or had it in one of these snapshots."""
        return file in self._current or any(file in self._files_of(found) for found in snapshot_ids)

    def _read(self, snapshot_id: str) -> set[str]:
        try:
            stored = stored_paths(self._workspace, snapshot_id)
        except Refused:  # It was pruned, or is damaged.
            return set()
        exclusion = Exclusion(self._exclude, {entry.path for entry in (*stored.documents, *stored.attachments)})
        return stored.files(self._workspace.config.content, exclusion.matches)
