"""Open drafts follow the renames of a publish: to the note's new path, and with their links retyped."""

import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property

from msgspec.structs import replace
from sqlalchemy import Connection, true

from reader_service.changes.draft_links import DraftLinks
from reader_service.changes.places import vault_path
from reader_service.database.connection import Database
from reader_service.database.tables import drafts
from reader_service.documents.moved import renames_between
from reader_service.drafts import rows
from reader_service.drafts.model import Draft
from reader_service.identity.accounts import Accounts
from reader_service.publishing import work
from reader_service.publishing.stored_paths import stored_paths, stored_source
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.conflicts import three_way
from reader_service.working_copy.journal import JournalEntry
from site_builder.areas import Reader
from site_builder.diagnostics import Refused
from site_builder.media import kind
from site_builder.snapshot.model import sha256
from site_builder.source.encoding import decode, encode_like
from site_builder.source.model import Vault
from site_builder.workspace import Workspace

_LINK = re.compile(r"\[\[[^\[\]\n]*\]\]|\]\([^()\n]*\)|--8<--.*")


def following(
    workspace: Workspace, copy: WorkingCopy, database: Database, pending: JournalEntry
) -> Callable[[Connection], None]:
    """Gives the step for the transaction that finishes the publish. The slow part is done here, ahead of it."""
    if pending.snapshot_before in ("", pending.snapshots.internal):
        return _nothing
    try:
        # Most publishes take no file away, and git tells that sooner than the snapshots do.
        if all(blob for _, _, blob in copy.repository.changes(pending.commit_before, pending.new)):
            return _nothing
        if not (renames := renames_between(workspace, pending.snapshot_before, pending.snapshots.internal)):
            return _nothing
        follower = _Follower(workspace, copy, database, pending, renames)
        with database.read() as connection:
            is_going_out = drafts.c.publishing.is_not_distinct_from(pending.cause.operation_id or "")
            waiting = rows.matching(connection, ~is_going_out)
        for draft in waiting:
            follower.followed(draft)
    except Refused:  # What readers had before is damaged or pruned. That must not keep a publish from ending.
        return _nothing
    return follower.move_all


def _nothing(connection: Connection) -> None:
    pass


class _Follower:
    def __init__(
        self,
        workspace: Workspace,
        copy: WorkingCopy,
        database: Database,
        pending: JournalEntry,
        renames: Mapping[str, str],
    ) -> None:
        self._workspace, self._copy, self._database = workspace, copy, database
        self._commit_before, self._renames = pending.commit_before, renames
        self._before = stored_paths(workspace, pending.snapshot_before)
        self._after = stored_paths(workspace, pending.snapshots.internal)
        self._author = cache(lambda user_id: Reader(frozenset(Accounts(database).with_id(user_id).groups)))
        self.followed = cache(self._follow)

    def move_all(self, connection: Connection) -> None:
        for draft in rows.matching(connection, true()):
            try:
                followed = self.followed(draft)
                # Neither of an author's two drafts may replace the other, so this one waits where it is.
                is_in_the_way = followed.path != draft.path and rows.find(connection, draft.user_id, followed.path)
                if followed != draft and not is_in_the_way:
                    work.replace_draft(connection, draft, rows.supplant(connection, draft, followed), self.followed)
            except Refused:
                continue

    def _follow(self, draft: Draft) -> Draft:
        """A draft stays behind if its author may not write at the new path, and so tells them nothing of it."""
        author = self._author(draft.user_id)

        def reachable(old: str) -> str:
            new = self._renames.get(old, old)
            return new if author.writes(self._after.areas_at(new)) else old

        path = reachable(draft.path)
        # A new note's draft is not of the note that was at its path.
        if draft.path in self._renames and (path == draft.path or draft.source_sha256 is None):
            return draft
        return replace(
            self._relinked(draft, author),
            path=path,
            renamed_to=None if draft.renamed_to == path else draft.renamed_to,
            supersedes=draft.supersedes and reachable(draft.supersedes),
        )

    def _relinked(self, draft: Draft, author: Reader) -> Draft:
        """Its base is retyped as its text is, so that the rename's own edits never look like someone else's."""

        @cache
        def retyped(data: bytes) -> bytes:
            return self._links.retyped(draft.path, data, lambda file: self._may_name(author, file))

        relinked = replace(draft, data=retyped(draft.data))
        was = self._before.by_path.get(draft.path)
        now = self._after.by_path.get(self._renames.get(draft.path, draft.path))
        if not (was and now) or was.source_sha256 == now.source_sha256:
            return relinked
        if draft.base is not None:
            base = retyped(draft.base)
            is_of_base = draft.source_sha256 == sha256(draft.base)
            relinked = replace(relinked, base=base, source_sha256=sha256(base) if is_of_base else draft.source_sha256)
        old, new = stored_source(self._workspace, was), stored_source(self._workspace, now)
        if draft.source_sha256 != was.source_sha256 or _without_links(retyped(old)) != _without_links(new):
            return relinked
        if draft.base != old or relinked.base == new:
            return replace(relinked, source_sha256=now.source_sha256) if draft.base is not None else relinked
        # Obsidian types a link in its own way.
        merge = three_way(self._copy, draft.path, relinked.base, new, relinked.data)
        if not merge.clean or merge.merged is None:
            return relinked
        return replace(relinked, data=encode_like(merge.merged, new), base=new, source_sha256=now.source_sha256)

    def _may_name(self, author: Reader, file: str) -> bool:
        """A link is left alone if retyping it would tell of a file that the author may not read."""
        path = vault_path(self._vault, file)
        if path is None:
            return True
        places = (*self._before.areas_at(path), *self._after.areas_at(self._renames.get(path, path)))
        return author.reads(places) and (path in self._before.by_path or kind(path) != "note")

    @cached_property
    def _vault(self) -> Vault:
        return self._copy.read_vault(self._commit_before, self._workspace.config)

    @cached_property
    def _links(self) -> DraftLinks:
        with self._database.read() as connection:
            uploads = [upload.path for upload in rows.uploads_matching(connection, true())]
        return DraftLinks(self._vault, self._renames, uploads)


def _without_links(data: bytes) -> str:
    return _LINK.sub("[]", decode(data).text)
