"""Keeps a note in the manifests when it is renamed, named or deleted in the working copy."""

from collections.abc import Collection, Mapping

from reader_service.changes import manifest_text
from reader_service.changes.places import real_path, vault_path
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.contents import blobs_of, committed
from reader_service.working_copy.unpublished import Edit, edits_of
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.media import is_base, kind
from site_builder.source.manifest import MANIFEST_FILES, parse_manifest
from site_builder.source.model import Vault
from site_builder.source.names import fold

_UNLISTED = (
    "This note or its folder was renamed in letter case alone, and no manifest lists the new name, "
    "so readers would lose it. Correct the manifest, or rename it back."
)


def case_renames(copy: WorkingCopy, head: str, names: Mapping[str, str]) -> dict[str, str]:
    """The new path of each file that was renamed in letter case alone. The two halves are published together."""
    tracked = blobs_of(copy.repository, head)
    added = {fold(path): path for path, name in names.items() if name not in tracked}
    twins = [name for path, name in names.items() if name in tracked and fold(path) in added]
    return {edit.path: added[fold(edit.path)] for edit in edits_of(copy, head, twins) if edit.data is None}


def unlisted_renames(vault: Vault, respelled: Mapping[str, str]) -> list[Diagnostic]:
    """Manifests mind letter case, though the user's disk may not."""
    inside = {old: vault_path(vault, new) for old, new in respelled.items()}
    lost = (old for old, new in inside.items() if new and not vault.internal.rules.lists(new))
    return [error("renamed_unlisted", _UNLISTED, old) for old in lost]


def manifest_lines(
    copy: WorkingCopy,
    head: str,
    before: Vault,
    found: Mapping[str, Edit],
    respelled: Mapping[str, str],
    named: Collection[str],
) -> dict[str, bytes | None]:
    """The internal manifest, if it needs a line less for a deleted note, or one more for a moved or named one."""
    file = real_path(before, MANIFEST_FILES["internal"])
    original = found[file].data if file in found else committed(copy.repository, head, copy.tree_path(file))
    data = original = original or manifest_text.EMPTY
    try:
        parse_manifest(data, "internal")
    except Refused:  # The build says what is wrong with it.
        return {}
    inside = {path: edit for edit in found.values() if (path := vault_path(before, edit.path))}
    edits = {path: edit for path, edit in inside.items() if kind(path) in ("note", "view")}
    deleted = {path: edit.committed for path, edit in edits.items() if edit.data is None}
    moved = {text: path for path, text in deleted.items() if text and before.internal.reasons.get(path) == path}
    listed = {entry.text for entry in parse_manifest(data, "internal").documents}
    was = {respelled.get(edits[path].path): path for path in deleted if path in listed}
    for path, edit in edits.items():
        if edit.data is None or path in listed or path in before.internal.reasons or before.internal.rules.lists(path):
            continue
        if edit.path in was:
            data = manifest_text.with_entry_renamed(data, "documents", was[edit.path], path)
        elif edit.data in moved:
            data = manifest_text.with_entry_renamed(data, "documents", moved.pop(edit.data), path)
        elif edit.path in named and not is_base(path):  # An embedded base is no page.
            data = manifest_text.with_entry(data, "documents", path)
    for path in deleted:
        data = manifest_text.without_entry(data, "documents", path)
    return {} if data == original else {file: data}
