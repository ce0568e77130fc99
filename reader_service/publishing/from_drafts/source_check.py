"""Whether each draft still begins from its source: HEAD's version, with any unpublished edit in the working copy."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import UNSET
from msgspec.structs import replace

from reader_service.changes.places import source_file
from reader_service.documents.differences import Hunk, differences
from reader_service.drafts.model import Draft
from reader_service.drafts.paths import refusal
from reader_service.errors import ServiceError
from reader_service.merging.markers import added_markers, marker_error
from reader_service.publishing.disk_renames import find_renames
from reader_service.publishing.permissions import permissions_for
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.conflicts import Conflict, text_of, three_way
from reader_service.working_copy.contents import fingerprint
from reader_service.working_copy.unpublished import Edit, EditReader, changed_names, unpublished
from site_builder.areas import Reader
from site_builder.diagnostics import Diagnostic
from site_builder.pipeline.parsing import options_for
from site_builder.source.encoding import encode_like
from site_builder.source.vault import with_overlay
from site_builder.workspace import Workspace


class SourceCheck:
    def __init__(self, workspace: Workspace, copy: WorkingCopy, drafts: Sequence[Draft], reader: Reader | None) -> None:
        """Raises unless `reader` may write them all, by the areas at HEAD."""
        self._copy, self.head = copy, copy.head()
        self.vault = copy.read_vault(self.head, workspace.config)
        self.permissions = permissions_for(workspace, self.vault, reader)
        for path in (path for draft in drafts for path in draft.paths):
            self.permissions.require_writable(self.vault.workspace_path(path))
        self.conflicts: list[Conflict] = []
        self.accepted: dict[str, bytes | None] = {}
        """The unpublished edits that the drafts were saved against, by workspace path."""
        files = {draft.path: source_file(self.vault, draft.path) for draft in drafts}
        for file in files.values():
            self.permissions.require_writable(file)
        arrivals = {self.vault.workspace_path(draft.renamed_to) for draft in drafts if draft.renamed_to}
        self.typed = {*files.values(), *arrivals, *map(self.vault.workspace_path, files)}
        """The workspace paths that the drafts themselves name."""
        edits = {edit.path: edit for edit in unpublished(copy, self.head, {*files.values(), *arrivals})}
        present = {path for path, edit in edits.items() if edit.data is not None}
        for draft in drafts:
            if draft.renamed_to and self.vault.workspace_path(draft.renamed_to) in present:
                raise refusal(draft.renamed_to, "exists, unpublished, in the working copy. Choose another path.")
            if (edit := edits.get(files[draft.path])) and not self._is_only_renamed(draft, edit):
                self._against_edit(draft, edit)
            else:
                self._compare(draft, self.committed(files[draft.path]), draft.base)

    def committed(self, workspace_path: str) -> bytes | None:
        tree = self.vault.files.tree
        located = tree.locate(workspace_path)
        real = tree.follow(located).real if located else None
        return tree.read(real) if real and tree.is_file(real) else None

    def one_sided(self, draft: Draft) -> Conflict:
        """A conflict that shows nothing of the other side."""
        return three_way(self._copy, draft.path, None, None, None if draft.deletes else draft.data)

    def markers(self, drafts: Sequence[Draft]) -> list[Diagnostic]:
        """An error for the first conflict marker that each draft adds."""
        options, found = options_for(self.vault.config), []
        for draft in (draft for draft in drafts if not draft.deletes):
            if lines := added_markers(self._published_text(draft), text_of(draft.data) or "", options):
                file = (
                    self.vault.workspace_path(draft.renamed_to)
                    if draft.renamed_to
                    else source_file(self.vault, draft.path)
                )
                found.append(marker_error(file, lines[0]))
        return found

    def hunks(self, draft: Draft) -> list[Hunk]:
        """What its text changes at HEAD."""
        return differences(self._published_text(draft) or "", text_of(draft.data) or "")

    def _published_text(self, draft: Draft) -> str | None:
        """A successor begins with the text of the note that it replaces."""
        return text_of(self.committed(source_file(self.vault, draft.supersedes or draft.path)))

    def _is_only_renamed(self, draft: Draft, edit: Edit) -> bool:
        """Then the draft goes out under the published name, and merges into the rename when that is published."""
        is_plain = draft.source_sha256 and not (draft.deletes or draft.renamed_to or draft.supersedes)
        return bool(is_plain) and edit.data is None and edit.path in self._renamed_in_obsidian

    @cached_property
    def _renamed_in_obsidian(self) -> set[str]:
        """By their former workspace paths."""
        names = {self._copy.workspace_path(name): name for name in changed_names(self._copy)}
        root = self._copy.repository.root
        files = {path: name for path, name in names.items() if not (name.endswith("/") or (root / name).is_symlink())}
        return set(find_renames(EditReader(self._copy, self.head), self.vault, files).values())

    def _against_edit(self, draft: Draft, edit: Edit) -> None:
        if edit.committed is None and not self._would_be_listed(draft, edit):
            message = f'The working copy has a file "{draft.path}" that is in no manifest. Choose another path.'
            raise ServiceError("source_conflict", message, path=draft.path, conflicts=[self.one_sided(draft)])
        theirs, clean = self._with_head(edit)
        is_changed = edit.data is not None and fingerprint(theirs) != draft.source_sha256
        if is_changed and not self._would_be_listed(draft, edit):
            self.conflicts.append(self.one_sided(draft))
            return
        # The service keeps no copy of an unpublished version, but both sides descend from the committed one.
        base = edit.base if draft.base is None and draft.source_sha256 else draft.base
        if clean or edit.data is None or edit.committed is None:
            self._compare(draft, theirs, base, clean=clean, in_obsidian=True)
        elif is_changed:
            self.conflicts.append(self._with_rivals(draft, edit, base, fingerprint(theirs)))
        self.accepted[edit.path] = edit.data

    def _with_rivals(self, draft: Draft, edit: Edit, base: bytes | None, settled: str | None) -> Conflict:
        """The edit clashes with HEAD too. The draft meets HEAD first and the edit next, so that no side holds markers.

        `settled` stands for the two together, and changes when either does.
        """
        ours = None if draft.deletes else draft.data
        if draft.source_sha256 != fingerprint(edit.committed):
            return three_way(self._copy, draft.path, base, edit.committed, ours)
        conflict = three_way(self._copy, draft.path, edit.base, edit.data, ours)
        return replace(conflict, source_sha256=settled, in_obsidian=True)

    def _with_head(self, edit: Edit) -> tuple[bytes | None, bool]:
        """Merges HEAD's version into an edit that began before it, since the edit alone would revert that version."""
        if not edit.is_stale:
            return edit.data, True
        merge = three_way(self._copy, edit.path, edit.base, edit.committed, edit.data)
        if merge.merged is None:
            return edit.data, False
        return encode_like(merge.merged, edit.committed if merge.ours is None else edit.data), merge.clean

    def _compare(
        self, draft: Draft, theirs: bytes | None, base: bytes | None, *, clean: bool = True, in_obsidian: bool = False
    ) -> None:
        if fingerprint(theirs) != draft.source_sha256:
            conflict = three_way(self._copy, draft.path, base, theirs, None if draft.deletes else draft.data)
            self.conflicts.append(replace(conflict, clean=clean and conflict.clean, in_obsidian=in_obsidian or UNSET))

    def _would_be_listed(self, draft: Draft, edit: Edit) -> bool:
        vault = with_overlay(self.vault, {edit.path: edit.data})
        return any(note.path == draft.path for note in vault.internal.notes)
