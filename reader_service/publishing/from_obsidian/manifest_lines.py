"""Keeps a file in the manifests when it is renamed, named, deleted or brought back in the working copy."""

from collections.abc import Collection, Mapping, Sequence

from reader_service.changes import manifest_text
from reader_service.changes.manifest_moves import ManifestEdits, PublicEntry, Read, manifest_edits
from reader_service.changes.places import real_path, vault_path
from reader_service.publishing.disk_renames import may_be_listed
from reader_service.publishing.from_obsidian.change import Change
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.contents import committed
from reader_service.working_copy.unpublished import last_tracked
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.media import is_base, kind
from site_builder.source.listing import Listing
from site_builder.source.manifest import MANIFEST_FILES, parse_manifest
from site_builder.source.model import Vault
from site_builder.source.names import fold

_UNLISTED = (
    "This note or its folder was renamed in letter case alone, and no manifest lists the new name, "
    "so readers would lose it. Correct the manifest, or rename it back."
)


def unlisted_renames(vault: Vault, respelled: Mapping[str, str]) -> list[Diagnostic]:
    """Manifests mind letter case, though the user's disk may not."""
    inside = {old: vault_path(vault, new) for old, new in respelled.items()}
    lost = (old for old, new in inside.items() if new and not vault.internal.rules.lists(new))
    return [error("renamed_unlisted", _UNLISTED, old) for old in lost]


def restored(copy: WorkingCopy, before: Vault, changes: Sequence[Change]) -> set[str]:
    """The workspace paths of the edited pages that a publish has deleted meanwhile, and their lines with them."""
    new = {change.edit.name: change for change in changes if change.action == "added" and _is_page(change.path)}
    found = set()
    for name, commit in last_tracked(copy, new).items() if new else ():
        path, data = vault_path(before, new[name].path), new[name].data or b""
        if path and not before.internal.rules.lists(path) and may_be_listed(before, path, data):
            then = copy.read_vault(commit, before.config)
            # If its line in the access file went too, it would come back to more readers than it had.
            areas_then, areas_now = ({area.name for area in vault.areas_at(path)} for vault in (then, before))
            if path in then.internal.reasons and areas_then <= areas_now:
                found.add(new[name].path)
    return found


def manifest_lines(
    copy: WorkingCopy, head: str, before: Vault, changes: Sequence[Change], named: Collection[str]
) -> ManifestEdits:
    """The manifests that these changes alter. A `named` note that none lists gains a line in the internal one."""
    files = {path: data for change in changes for path, data in change.written().items()}
    lines: dict[str, bytes] = {}

    def read(path: str) -> bytes | None:
        if path in lines or path in files:
            return lines.get(path) or files[path]
        return committed(copy.repository, head, copy.tree_path(path))

    inside = {path: change for change in changes if (path := vault_path(before, change.path))}
    renamed = ((vault_path(before, change.former.path), path) for path, change in inside.items() if change.former)
    moves = {old: new for old, new in renamed if old}
    pages = {path: change for path, change in inside.items() if _is_page(path)}
    added = [path for path, change in pages.items() if change.action == "added"]
    deleted = [path for path, change in pages.items() if change.action == "deleted"]
    if any(map(before.public.rules.lists, added)):
        # The new page may be the excluded one, rewritten under another name. The unmatched entry then stops it.
        deleted = [path for path in deleted if not before.public.rules.excludes(path)]
    page_moves = {old: new for old, new in moves.items() if _is_page(old) and not _slips_out(before, old, new)}
    try:
        wanted = (path for path, change in pages.items() if change.path in named and change.data is not None)
        lines |= _with_notes(before, read, [path for path in wanted if path not in page_moves.values()])
        edited, entries = manifest_edits(before, read, page_moves, deleted, added)
        lines |= edited
        edited, more = _with_attachments(before, read, {old: new for old, new in moves.items() if not _is_page(old)})
    except Refused:  # The build says what is wrong with the manifest.
        return ManifestEdits({}, [])
    return ManifestEdits(lines | edited, [*entries, *more])


def _is_page(path: str) -> bool:
    return kind(path) in ("note", "view")


def _slips_out(before: Vault, old: str, new: str) -> bool:
    """A change of letter case is more likely a slip than a wish for a line of its own."""
    return fold(old) == fold(new) and before.internal.reasons.get(old) != old and not before.internal.rules.lists(new)


def _with_notes(before: Vault, read: Read, paths: list[str]) -> dict[str, bytes]:
    # An embedded base is no page.
    if not (paths := [path for path in paths if not (is_base(path) or before.internal.rules.lists(path))]):
        return {}
    file = real_path(before, MANIFEST_FILES["internal"])
    data = read(file) or manifest_text.EMPTY
    listed = {entry.text for entry in parse_manifest(data, "internal").documents}
    paths = [path for path in paths if path not in listed]
    return {file: manifest_text.with_entries(data, "documents", paths)} if paths else {}


def _with_attachments(before: Vault, read: Read, moves: Mapping[str, str]) -> ManifestEdits:
    """An exact entry under `attachments` follows its file. The internal list also takes in one that leaves a glob."""
    files, entries = {}, []
    for audience in MANIFEST_FILES if moves else ():
        file = real_path(before, MANIFEST_FILES[audience])
        data = original = read(file) or manifest_text.EMPTY
        exact = [entry for entry in parse_manifest(data, audience).attachments if entry.text in moves]
        data = manifest_text.with_entries_changed(data, "attachments", {each.text: moves[each.text] for each in exact})
        if audience == "public":
            entries = [
                PublicEntry(each.text, moves[each.text], "attachments", each.line, "rewritten") for each in exact
            ]
        else:
            refusal = Listing(parse_manifest(data, audience), before.files).attachment_refusal
            lost = [new for old, new in moves.items() if before.internal.rules.admits(old) and refusal(new)]
            data = manifest_text.with_entries(data, "attachments", lost)
        if data != original:
            files[file] = data
    return ManifestEdits(files, entries)
