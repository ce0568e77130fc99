"""Publishes a change set, or merges what was published since into the files that conflict."""

import os
from collections.abc import Collection
from typing import Literal

from reader_service.database.connection import Database
from reader_service.publishing.from_obsidian.change import Change, with_merge
from reader_service.publishing.from_obsidian.change_set import ChangeSet
from reader_service.publishing.from_obsidian.settling import settle
from reader_service.publishing.publish import Outcome, publish_commit
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.commits import PRESSMARK, Person, write_commit
from reader_service.working_copy.journal import Cause
from reader_service.working_copy.unpublished import Edit, edits_of
from site_builder.diagnostics import Refused, error
from site_builder.source.repository import Repository
from site_builder.workspace import Workspace

Merge = Literal["merged", "clashing", "unmergeable", "saved_meanwhile"]


def operator(checkout: Repository) -> Person:
    """The author that the checkout's git settings name. Unlike git, it does not guess from the host's name."""

    def setting(field: str) -> str:
        configured = checkout.run("config", "--default", "", "--get", f"user.{field}").decode(errors="replace")
        return (os.environ.get(f"GIT_AUTHOR_{field.upper()}") or configured).strip()

    return Person(setting("name") or PRESSMARK.name, setting("email") or PRESSMARK.email)


def default_message(changes: list[Change]) -> str:
    if len(changes) != 1:
        return f"Publish {len(changes):,} files"
    (change,) = changes
    return f"Rename {change.former.path} to {change.path}" if change.former else f"Publish {change.path}"


def publish_change_set(
    workspace: Workspace,
    copy: WorkingCopy,
    change_set: ChangeSet,
    author: Person,
    cause: Cause,
    confirm_public: Collection[str],
    database: Database | None = None,
) -> Outcome:
    """Commits the change set's own bytes. The caller holds the workspace lock, and is `recovery.writing`."""
    head = copy.head()
    published_since = map(copy.workspace_path, copy.repository.differences(change_set.head, head))
    if overtaken := change_set.edits.keys() & published_since:
        message = "Someone published this file meanwhile. Run `pressmark publish` again."
        raise Refused(*(error("source_conflict", message, path) for path in sorted(overtaken)))
    commit = write_commit(copy, head, change_set.edits, author, PRESSMARK, cause.message)
    accepted = {edit.path: edit.data for edit in change_set.changes}
    return publish_commit(
        workspace,
        copy,
        head,
        commit,
        confirm_public=confirm_public,
        cause=cause,
        accepted=accepted,
        database=database,
        moves=change_set.moves,
        reader=change_set.permissions.reader,
        public_entries=change_set.exposure.public_entries,
    )


def merge_into_file(copy: WorkingCopy, name: str, former: Edit | None = None, moved_to: Edit | None = None) -> Merge:
    """Merges HEAD's version into a file that was edited from an older one. Where the two clash, it gets markers."""
    edit = next(iter(edits_of(copy, copy.head(), [name])), None)
    change = with_merge(copy, Change(edit, former, moved_to)) if edit else None
    if change is None or change.conflict is None:
        return "saved_meanwhile"
    result: Merge = "merged" if change.conflict.clean else "clashing"
    outcome = change.merged if change.is_binary else change.conflict.merged
    if outcome is None:
        result, outcome = "unmergeable", change.edit.data
    return result if settle(copy, change, outcome) else "saved_meanwhile"
