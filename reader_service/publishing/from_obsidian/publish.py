"""Publishes a change set, or merges what was published since into the files that conflict."""

import os
from collections.abc import Collection
from typing import Literal

from reader_service.database.connection import Database
from reader_service.publishing.from_obsidian.change_set import ChangeSet
from reader_service.publishing.publish import Outcome, publish_commit
from reader_service.working_copy.atomic_replacement import AtomicReplacer, Replacement
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.commits import PRESSMARK, Person, keep, write_commit
from reader_service.working_copy.conflicts import Conflict, three_way
from reader_service.working_copy.contents import fingerprint, on_disk
from reader_service.working_copy.journal import Cause
from reader_service.working_copy.unpublished import Edit, edits_of, forget_base
from site_builder.diagnostics import Refused, error
from site_builder.source.encoding import encode_like
from site_builder.source.repository import Repository
from site_builder.workspace import Workspace

Action = Literal["added", "changed", "deleted"]
Merge = Literal["merged", "clashing", "unmergeable", "saved_meanwhile"]


def action_of(edit: Edit) -> Action:
    return "deleted" if edit.data is None else "added" if edit.committed is None else "changed"


def conflict_of(copy: WorkingCopy, edit: Edit) -> Conflict:
    return three_way(copy, edit.path, edit.base, edit.committed, edit.data)


def operator(checkout: Repository) -> Person:
    """The author that the checkout's git settings name. Unlike git, it does not guess from the host's name."""

    def setting(field: str) -> str:
        configured = checkout.run("config", "--default", "", "--get", f"user.{field}").decode(errors="replace")
        return (os.environ.get(f"GIT_AUTHOR_{field.upper()}") or configured).strip()

    return Person(setting("name") or PRESSMARK.name, setting("email") or PRESSMARK.email)


def default_message(changes: list[Edit]) -> str:
    return f"Publish {changes[0].path}" if len(changes) == 1 else f"Publish {len(changes):,} files"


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
    )


def merge_into_file(copy: WorkingCopy, name: str) -> Merge:
    """Merges HEAD's version into a file that was edited from an older one. A commit keeps the file's old content."""
    head, seen = copy.head(), on_disk(copy.repository.root / name)
    edit = next(iter(edits_of(copy, head, [name])), None)
    if edit is None:
        return "saved_meanwhile"
    conflict = conflict_of(copy, edit)
    sides = ((conflict.ours, edit.data), (conflict.theirs, edit.committed))
    if conflict.merged is None or any(text is None and data is not None for text, data in sides):
        forget_base(copy, name)
        return "unmergeable"
    keep(copy, head, {edit.path: edit.data})
    data, replacer = encode_like(conflict.merged, seen or edit.committed), AtomicReplacer(copy)
    replacer.recover()
    (replacer.staged / name).parent.mkdir(parents=True)
    (replacer.staged / name).write_bytes(data)
    if replacer.replace([Replacement(name, fingerprint(seen), fingerprint(data))]):
        return "saved_meanwhile"
    forget_base(copy, name)
    return "merged" if conflict.clean else "clashing"
