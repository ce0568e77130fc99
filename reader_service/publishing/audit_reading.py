"""Which parts of the audit trail one reader gets. What is only about notes that they cannot read is not there."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from msgspec import UNSET
from msgspec.structs import replace
from sqlalchemy import Row, select

from reader_service.database.tables import audit
from reader_service.documents.library import Library
from reader_service.documents.past import Past
from reader_service.documents.scope import Scope
from reader_service.operations.rows import PUBLISH
from reader_service.publishing.audit import AREAS, SYNC, Commit, Entry, Note, RecordedCommit, commits_in, notes_in
from reader_service.publishing.stored_paths import stored_paths
from site_builder.areas import Area
from site_builder.diagnostics import Refused
from site_builder.snapshot.publications import Switch
from site_builder.source.config import CONFIG_FILE
from site_builder.source.globs import Exclusion
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES
from site_builder.workspace import Workspace

AuditRow = Row[*tuple[Any, ...]]

_SETTINGS = frozenset({CONFIG_FILE, ACCESS_FILE, *MANIFEST_FILES.values()})
_SIDE_EFFECTS = frozenset(MANIFEST_FILES.values())
"""A publish may change these for the sake of a hidden note alone."""
_INTERNAL = MANIFEST_FILES["internal"]
_HOUSEKEEPING = re.compile(r"(?:^|/)(?:\.obsidian/|(?:\.git(?:ignore|attributes|keep)|\.DS_Store)$)")
"""Tools add these to a commit unasked, so its message is not about them."""
_other = audit.alias()
_SNAPSHOT_BEFORE = (
    select(_other.c.snapshot_id)
    .where(_other.c.number < audit.c.number, _other.c.share_id.is_(None), audit.c.share_id.is_(None))
    .order_by(_other.c.number.desc())
    .limit(1)
    .scalar_subquery()
)
NEWEST_FIRST = select(audit, _SNAPSHOT_BEFORE.label("before")).order_by(audit.c.number.desc())


class Listed(NamedTuple):
    """What readers have of one snapshot."""

    files: frozenset[str]
    """Workspace paths."""
    exclude: list[str]
    areas: tuple[Area, ...] = ()


def listed_in(workspace: Workspace, snapshot_id: str, exclude: Iterable[str] = ()) -> Listed:
    """Without what `exclude`, of a later snapshot, withdraws."""
    stored = stored_paths(workspace, snapshot_id)
    exclusion = Exclusion(list(exclude), {entry.path for entry in (*stored.documents, *stored.attachments)})
    return Listed(frozenset(stored.files(workspace.config.content, exclusion.matches)), stored.exclude, stored.areas)


class AuditReading:
    """Judged when the trail is read, since a later `exclude` or area binds older snapshots too."""

    def __init__(
        self, workspace: Workspace, library: Library, newest: Listed, scope: Scope, user_name: str, *, is_admin: bool
    ) -> None:
        self._workspace, self._newest, self._user_name = workspace, newest, user_name
        self.past = Past(library, scope)
        content = workspace.config.content
        self.top = "" if content == "." else f"{content}/"
        """What makes a vault path a workspace path."""
        self._view = library.view(scope, self.past.newest_id, history=True)
        self.is_narrowed = self._view.is_narrowed
        self._is_admin, self._entered = is_admin, {area.name for area in newest.areas if scope.reads([area])}
        self._listed = lru_cache(2)(self._read)

    def entry(self, row: AuditRow) -> Entry | None:
        own, commits = self._own_part(row), self.commits(row)
        if own is None and not commits:
            return None
        entry = own or replace(Entry.of(row), message="", authors=[], files=[], made_public=[], area=UNSET)
        # Hidden commits count towards the limit, and must not show in this way.
        is_cut = any(each.is_cut for each in commits_in(row)) and not self._is_narrowed(_snapshots_of(row))
        entry = entry.with_commits(commits, is_cut=is_cut)
        if entry.kind == SYNC:
            authors = list(dict.fromkeys((*entry.authors, *authors_of(commits))))
            return replace(entry, authors=authors, files=entry.files if own else _files_of(commits))
        files = list(dict.fromkeys((*entry.files, *_files_of(commits))))
        return replace(entry, files=files, notes=self.notes(row) if entry.authors else [])

    def switch(self, switch: Switch) -> Entry:
        """Every publisher meets the hold, so each gets the entry."""
        ids = [switch.internal, switch.left]
        files = (self.top + path for path in self.past.edited_between(*ids))
        return Entry(
            published_at=switch.switched_at,
            kind=switch.kind,
            publisher="",
            authors=[],
            message="",
            operation_id=None,
            revision=switch.commit,
            snapshot_id=switch.internal,
            files=[file for file in files if self.knows(file, ids)],
            made_public=[],
        )

    def commits(self, row: AuditRow, touching: frozenset[str] | None = None) -> list[Commit]:
        """Those that came with the publish, or the ones of them that changed one of these files."""
        recorded = (each for each in commits_in(row) if touching is None or not touching.isdisjoint(each.files))
        return [shown for each in recorded if (shown := self._commit(each, _snapshots_of(row)))]

    def own_commit(self, row: AuditRow) -> Commit | None:
        """The one that a publisher made by publishing, for those who may not open the trail too."""
        entry = Entry.of(row)
        # Drafts change a manifest only to follow their own notes.
        files = [file for file in entry.files if entry.kind != PUBLISH or file not in _SIDE_EFFECTS]
        commit = RecordedCommit(entry.revision, entry.published_at, entry.authors, entry.message, files)
        shown = self._commit(commit, _snapshots_of(row))
        if (shown and shown.message) or entry.publisher != self._user_name:
            return shown
        own = self._own_part(row)
        return Commit(own.revision, own.published_at, own.authors, own.message, own.files) if own else shown

    def notes(self, row: AuditRow) -> list[Note]:
        """For a reader who gets the publish's message."""
        ids = _snapshots_of(row)
        return [note for note in notes_in(row) if all(self.knows(self.top + path, ids) for path in note.paths)]

    def knows(self, file: str, snapshot_ids: list[str]) -> bool:
        """Whether the reader has this note or attachment, or had it in one of these snapshots."""
        if file not in self._newest.files and not self._may_have_left(file, snapshot_ids):
            return False
        return (self._may_know if self._is_narrowed(snapshot_ids) else self._was_published)(file, snapshot_ids)

    def _commit(self, commit: RecordedCommit, snapshot_ids: list[str]) -> Commit | None:
        """Its message may name anything that it changed, so it takes all of that to read it."""
        about = [file for file in commit.about if not _HOUSEKEEPING.search(file) or file in self._newest.files]
        is_narrowed = self._is_narrowed(snapshot_ids)
        if is_narrowed and (ACCESS_FILE in about or _INTERNAL in about):  # These two name closed notes.
            return None
        known, is_whole = set(), True
        for file in about:
            if file in _SETTINGS or self.knows(file, snapshot_ids):
                known.add(file)
            elif is_narrowed:  # An unlisted file counts as a closed one, or the difference would show.
                return None
            else:
                is_whole = False
        if is_whole and _INTERNAL in known:
            is_whole = not self._changes_exclude(snapshot_ids)
        if not known:
            return None
        files = [file for file in commit.files if file in known]
        return Commit(commit.revision, commit.authored_at, commit.authors, commit.message if is_whole else "", files)

    def _changes_exclude(self, snapshot_ids: list[str]) -> bool:
        """The reason for withdrawing a note is likely to name it."""
        after, *before = (self._listed(snapshot_id) for snapshot_id in snapshot_ids)
        if after is None or None in before:
            return True
        return after.exclude != next((each.exclude for each in before if each), [])

    def _own_part(self, row: AuditRow) -> Entry | None:
        entry, snapshot_ids = Entry.of(row), _snapshots_of(row)
        if not (self._is_admin or entry.area in self._entered):
            entry = replace(entry, area=UNSET)
        if not self._is_narrowed(snapshot_ids):
            return replace(entry, files=[file for file in entry.files if self._was_published(file, snapshot_ids)])
        files = [file for file in entry.files if file in _SETTINGS or self._may_know(file, snapshot_ids)]
        # These are vault paths, but for the sources of pointer pages.
        opened = [p for p in entry.made_public if p in self._readable or self._may_know(self.top + p, snapshot_ids)]
        hidden = {*entry.files, *entry.made_public} - {*files, *opened}
        # An edit of a hidden note may open an attachment to this reader, and must not show even then.
        if hidden and _SIDE_EFFECTS.issuperset(files) and (files != entry.files or not opened):
            return None
        entry = replace(entry, files=files, made_public=opened)
        # The message of a change to an area names no note.
        keeps_message = not hidden or entry.kind == AREAS or self._is_own(entry, hidden)
        return entry if keeps_message else replace(entry, message="", authors=[])

    def _is_narrowed(self, snapshot_ids: list[str]) -> bool:
        return self.is_narrowed or any(map(self.past.is_narrowed, snapshot_ids))

    def _is_own(self, entry: Entry, hidden: set[str]) -> bool:
        """Whoever renames a note gets their message back, and so cannot tell that hidden notes were mended."""
        names = (posixpath.basename(path).partition(".")[0].casefold() for path in hidden)
        return entry.publisher == self._user_name and not any(name in entry.message.casefold() for name in names)

    def _may_have_left(self, file: str, snapshot_ids: list[str]) -> bool:
        """Spares reading whole manifests for the unlisted notes and the code that many commits hold."""
        path = file.removeprefix(self.top)
        was_a_note = (self.past.reads(snapshot_id, path) is not None for snapshot_id in snapshot_ids)
        return file.startswith(self.top) and (not file.endswith(".md") or any(was_a_note))

    def _may_know(self, file: str, snapshot_ids: list[str]) -> bool:
        """What is not known to be open counts as hidden."""
        ids = snapshot_ids if file.startswith(self.top) else []
        reads = {self.past.reads(snapshot_id, file.removeprefix(self.top)) for snapshot_id in ids} - {None}
        return all(reads) and self._was_published(file, snapshot_ids) if reads else file in self._readable

    def _was_published(self, file: str, snapshot_ids: list[str]) -> bool:
        """Whether readers have it, or had it in one of these snapshots."""
        earlier = (listed.files for listed in map(self._listed, snapshot_ids) if listed)
        return file in _SETTINGS or file in self._newest.files or any(file in files for files in earlier)

    @cached_property
    def _readable(self) -> set[str]:
        view = self._view
        paths = {self.top + path for path in (*view.documents, *view.visible.attachment_paths)}
        return paths | {document.source_path for document in view.documents.values()}

    def _read(self, snapshot_id: str) -> Listed | None:
        try:
            return listed_in(self._workspace, snapshot_id, self._newest.exclude)
        except Refused:  # It was pruned, or is damaged.
            return None


def authors_of(commits: Iterable[Commit]) -> list[str]:
    return list(dict.fromkeys(name for commit in commits for name in commit.authors))


def _files_of(commits: Iterable[Commit]) -> list[str]:
    return sorted({file for commit in commits for file in commit.files})


def _snapshots_of(row: AuditRow) -> list[str]:
    return [found for found in (row.snapshot_id, row.before) if found]
