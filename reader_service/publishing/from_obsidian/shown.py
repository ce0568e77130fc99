"""The working copy's changes as a publisher on the web may see them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from reader_service.changes.places import real_path
from reader_service.documents.differences import Hunk, differences
from reader_service.drafts.requests import Sha256
from reader_service.publishing.from_obsidian.change import Action, Change, with_merge
from reader_service.publishing.from_obsidian.change_set import ChangeSet
from reader_service.publishing.from_obsidian.decisions import Objection, objection_to
from reader_service.publishing.from_obsidian.images import Images, images_of
from reader_service.publishing.from_obsidian.links import LinksAcross
from reader_service.publishing.from_obsidian.needs import needs_of
from reader_service.publishing.from_obsidian.query_files import public_bases, with_types_of
from reader_service.publishing.from_obsidian.writable import internal_manifest, with_readable_entries
from reader_service.publishing.stored_paths import stored_paths
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.conflicts import Conflict, text_of
from reader_service.working_copy.contents import fingerprint
from site_builder.diagnostics import Diagnostic
from site_builder.media import kind
from site_builder.source.model import Vault
from site_builder.workspace import Workspace


class SeenFile(Struct, frozen=True):
    path: Annotated[str, Meta(min_length=1, description="From the workspace.")]
    sha256: Sha256 | None
    """Null if the file was deleted."""


class ChangedFile(SeenFile, frozen=True):
    action: Action
    hunks: list[Hunk]
    """What readers would see change or, in a clash, what the edit changed. Empty unless the file is text."""
    conflict: Conflict | None
    former_path: str | None = None
    """Of a renamed file. This entry tells all about the rename."""
    renamed_to: str | None = None
    """In the entry for the former path of a renamed file."""
    merges_into: str | None = None
    """The path that a publish gave the file while it was being edited."""
    public: bool = False
    """After the publish."""
    was_public: bool = False
    binary: bool = False
    """A conflict is settled by taking one side whole."""
    images: Images | None = None
    needs: list[str] = []
    """The other changes without which this one leaves a link or a picture broken."""
    refusal: Objection | None = None
    """Why the web cannot publish this change to a decision in force."""


class Shown:
    def __init__(self, workspace: Workspace, copy: WorkingCopy, change_set: ChangeSet) -> None:
        self._workspace, self._copy, self.change_set = workspace, copy, change_set
        renames = {change.path: change.former.path for change in change_set.rows if change.former}
        self._links = LinksAcross(change_set.permissions.vault, change_set.vault, renames, workspace.cache_folder())

    def files(self) -> list[ChangedFile]:
        needs = needs_of(self.change_set, self._links)
        files = (file for change in self.change_set.rows for file in self._files(change, needs[change.edit.path]))
        return sorted(files, key=lambda file: file.path)

    def diagnostics(self) -> list[Diagnostic]:
        """The message about a note that cannot be read may quote it."""
        hidden = self.change_set.notes.keys() - self.change_set.selected
        message = "This note cannot be published as it is. `pressmark publish --dry-run` says why."
        return [
            msgspec.structs.replace(found, message=message) if found.path in hidden else found
            for found in self.change_set.diagnostics
        ]

    def objection(self, change: Change) -> Objection | None:
        note = self.change_set.notes.get(change.origin.path)
        return objection_to(change, note, self._links) if note else None

    def conflict(self, change: Change) -> Conflict | None:
        if change.conflict is None or self.is_whole(change):
            return change.conflict
        visible = self._visible(change)
        if (shown := with_merge(self._copy, visible).conflict) is None:
            shown = Conflict(change.edit.path, None, None, None, None, False, None)
        is_clean = change.conflict.clean and visible.edit.data is not None
        return msgspec.structs.replace(shown, clean=is_clean, source_sha256=change.conflict.source_sha256)

    def is_whole(self, change: Change) -> bool:
        """Nothing of it is kept from the publisher."""
        return self._visible(change) is change

    def was_public(self, change: Change) -> bool:
        return change.origin.committed is not None and change.origin.path in self._public_before

    def is_public(self, change: Change) -> bool:
        return change.data is not None and change.path in self._public_after

    def _visible(self, change: Change) -> Change:
        """A note that the edit takes from readers, as by a veto, shows as deleted: its new text is not for them."""
        change_set, edit, permissions = self.change_set, change.edit, self.change_set.permissions
        was_shown = change.path in change_set.notes or change.path in change_set.snippets
        if edit.path == change_set.types_file:
            edit = with_types_of(edit, change_set.property_names)
        elif permissions.is_narrowed and edit.path == internal_manifest(permissions):
            edit = with_readable_entries(permissions, edit)
        elif was_shown and change.path not in change_set.selected and edit.data is not None:
            edit = replace(edit, data=None)
        elif change.conflict and not was_shown and kind(change.path) == "note" and edit.committed is not None:
            edit = replace(edit, committed=None)  # It is the published version that was withdrawn.
        else:
            return change
        return replace(change, edit=edit, conflict=None, merged=None)

    def _files(self, change: Change, needs: list[str]) -> Iterator[ChangedFile]:
        visible, conflict = self._visible(change), self.conflict(change)
        old = visible.base if visible.merged is None else visible.origin.committed
        texts = [text_of(data or b"") for data in (old, visible.data)]
        images = images_of(change)
        file = ChangedFile(
            path=change.edit.path,
            sha256=fingerprint(change.edit.data),
            action=change.action,
            hunks=[] if None in texts else differences(texts[0] or "", texts[1] or ""),
            conflict=conflict,
            former_path=change.former.path if change.former else None,
            merges_into=change.moved_to.path if change.moved_to else None,
            public=self.is_public(change),
            was_public=self.was_public(change),
            binary=change.is_binary or (visible is not change and visible.edit.data is not None),
            images=images,
            needs=needs,
            refusal=None if conflict and not conflict.clean else self.objection(change),
        )
        yield file
        if change.former:
            yield ChangedFile(
                change.former.path, None, "renamed", [], None, renamed_to=file.path, was_public=file.was_public
            )

    @cached_property
    def _public_before(self) -> set[str]:
        published = self._workspace.publications().current()
        attachments = stored_paths(self._workspace, published.newest.public).attachments if published else []
        return self._public_files(self.change_set.permissions.vault, [each.path for each in attachments])

    @cached_property
    def _public_after(self) -> set[str]:
        return self._public_files(self.change_set.vault, list(self.change_set.made.public.attachments))

    def _public_files(self, vault: Vault, attachments: list[str]) -> set[str]:
        texts = (file.path for note in vault.public.notes for file in (note.file, note.pointed) if file)
        files = {*texts, *vault.public.snippet_paths(), *map(vault.workspace_path, attachments)}
        return {real_path(vault, path) for path in files} | public_bases(vault, self.change_set.edits)
