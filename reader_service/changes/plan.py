"""From drafts to the files of one commit. It writes nothing, and leaves it to the build to judge the result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache as remembered
from pathlib import Path

from reader_service.changes.area_entries import require_areas_matched
from reader_service.changes.attachments import Uploads, add_uploads
from reader_service.changes.edits import Edits, validation_failed
from reader_service.changes.manifest_moves import PublicEntry, manifest_edits
from reader_service.changes.manifests import Manifests
from reader_service.changes.places import check_creatable, listed_note, own_path, real_path, source_file
from reader_service.changes.rename import move_notes
from reader_service.changes.supersede import supersede
from reader_service.drafts.model import Draft, Upload
from reader_service.drafts.paths import check_note_path, refusal
from reader_service.drafts.rules import is_decision_in_force
from reader_service.errors import ServiceError
from site_builder.diagnostics import Refused
from site_builder.source.frontmatter import read_note
from site_builder.source.model import Note, Vault
from site_builder.source.properties import veto
from site_builder.source.vault import with_overlay


@dataclass(frozen=True)
class Plan:
    edits: dict[str, bytes | None]
    """By workspace path, past any symbolic link. None deletes. A file that stays the same is not in it."""
    uploads: list[Upload]
    """Those that the commit holds, and that can then be forgotten."""
    public_entries: list[PublicEntry]


def plan_changes(
    drafts: Sequence[Draft],
    uploads: Uploads,
    vault: Vault,
    committed: Callable[[str], bytes | None],
    cache: Path | None,
    reads: Callable[[str], bool] = lambda _: True,
) -> Plan:
    """`vault` and `committed` read the commit that the new one will follow. Raises ServiceError.

    `reads` tells whether the publisher may read a workspace path. No other is named in a refusal.
    """
    edits = Edits(remembered(committed), reads)
    manifests = Manifests(vault, edits)
    try:
        moves = {}
        for draft in drafts:
            if draft.deletes:
                _delete(vault, draft, edits)
                continue
            _write(vault, draft, edits, manifests)
            if draft.renamed_to and draft.renamed_to != draft.path:
                moves[draft.path] = _new_path(vault, draft, draft.renamed_to, edits)
        for draft in drafts:
            if draft.supersedes and not draft.deletes:
                supersede(vault, draft.supersedes, draft.path, edits)
        used = add_uploads(vault, drafts, uploads, edits, manifests)
        if moves:
            move_notes(_readable(vault, edits), moves, edits, cache)
        deleted = [draft.path for draft in drafts if draft.deletes]
        added = [draft.path for draft in drafts if draft.path not in vault.internal.reasons]
        files, public_entries = manifest_edits(vault, edits.read, moves, deleted, added)
        for file, data in files.items():
            edits.write(file, data)
        require_areas_matched(vault, edits)
    except Refused as refused:
        raise validation_failed(*refused.diagnostics) from None
    return Plan(edits.changed, used, public_entries)


def _write(vault: Vault, draft: Draft, edits: Edits, manifests: Manifests) -> None:
    file, note = source_file(vault, draft.path), listed_note(vault, draft.path)
    edits.claim(file, draft.path)
    if note is None:
        edits.reserve(draft.path)
        if not veto(read_note(draft.data, file, vault.config.limits)[1], "internal"):
            manifests.add_note(draft.path)
    elif draft.data == (note.pointed or note.file).data:
        return
    else:
        _require_no_decision(vault, note, file, edits)
    edits.write(file, draft.data)


def _delete(vault: Vault, draft: Draft, edits: Edits) -> None:
    note = _published(vault, draft.path, "delete")
    file = own_path(vault, note.path)
    _require_no_decision(vault, note, file, edits)
    edits.claim(file, draft.path)
    edits.write(file, None)


def _new_path(vault: Vault, draft: Draft, wanted: str, edits: Edits) -> str:
    note, path = _published(vault, draft.path, "rename"), check_note_path(wanted, vault.config)
    if any(note.path in names for names in map(vault.files.names, vault.paths) if len(names) > 1):
        raise refusal(note.path, "is a symbolic link, or the target of one. Rename it in the repository.")
    check_creatable(vault, path, allowed=note.path)
    edits.reserve(path)
    edits.claim(own_path(vault, path), draft.path)
    if note.pointed:
        edits.claim(own_path(vault, note.path), draft.path)
    return path


def _published(vault: Vault, path: str, verb: str) -> Note:
    if (note := listed_note(vault, path)) is None:
        raise refusal(path, f"is not a published note, so there is nothing to {verb}. Discard the draft.")
    return note


def _require_no_decision(vault: Vault, note: Note, file: str, edits: Edits) -> None:
    """A decision's text can also be reached through a pointer page or a symbolic link."""
    for decision in vault.internal.notes:
        if is_decision_in_force(decision.properties.type, decision.properties.status):
            texts = (real_path(vault, text.path) for text in (decision.file, decision.pointed) if text)
            if decision is note or file in texts:
                raise _in_force(decision.path if edits.reads(decision.file.path) else note.path)
    if note.pointed and file == real_path(vault, note.pointed.path) and not note.properties.is_superseded:
        _, properties = read_note(note.pointed.data, file, vault.config.limits)
        if is_decision_in_force(properties.type, properties.status):
            raise _in_force(note.path)


def _in_force(path: str) -> ServiceError:
    message = f'"{path}" is a decision in force, so it cannot be changed or deleted. Supersede it with a new note.'
    return ServiceError("decision_in_force", message, path=path)


def _readable(vault: Vault, edits: Edits) -> Vault:
    """The vault with the edits so far. The links of a note that cannot be read could not be rewritten."""
    edited = with_overlay(vault, edits.changed) if edits.changed else vault
    if edited.unreadable:
        raise Refused(*(found for found in edited.diagnostics if found.severity == "error"))
    return edited
