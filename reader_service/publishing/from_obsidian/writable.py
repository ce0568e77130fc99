"""Which of the working copy's edits a publisher on the web may see and publish, as far as areas go."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from reader_service.changes.places import real_path
from reader_service.publishing.moves import Moves, find_moves
from reader_service.publishing.permissions import Permissions
from reader_service.working_copy.unpublished import Edit, EditReader
from site_builder.source.globs import is_glob
from site_builder.source.manifest import MANIFEST_FILES


def moves_among(disk: EditReader, names: Iterable[str], edits: Iterable[Edit]) -> dict[str, str]:
    """Between workspace paths. `names` are all changed files, since either half of a move may be chosen alone."""
    arrived = {edit.path: edit.data for edit in edits if edit.committed is None and edit.data}
    absent = [name for name in names if not (disk.copy.repository.root / name).exists()] if arrived else []
    return find_moves({edit.path: edit.committed for edit in disk.edits(absent) if edit.committed}, arrived)


def writable(permissions: Permissions, edits: Mapping[str, Edit], moves: Moves) -> dict[str, Edit]:
    """A file that moved holds the text of its former place, so both count."""

    def may_publish(edit: Edit) -> bool:
        if edit.path == internal_manifest(permissions):
            return _lists_only_writable(permissions, edit)
        return permissions.writes(edit.path) and permissions.writes(moves.get(edit.path, edit.path))

    return {path: edit for path, edit in edits.items() if not permissions.is_limited or may_publish(edit)}


def internal_manifest(permissions: Permissions) -> str:
    return real_path(permissions.vault, MANIFEST_FILES["internal"])


def with_readable_entries(permissions: Permissions, edit: Edit) -> Edit:
    """Of the internal manifest, whose other lines may name hidden notes."""

    def reduced(data: bytes | None) -> bytes:
        entries = [entry for entry in _split(data)[0] if permissions.reads(permissions.vault.workspace_path(entry))]
        return json.dumps({"documents": entries}, ensure_ascii=False, indent=2).encode()

    return replace(edit, data=reduced(edit.data), base=reduced(edit.base), committed=reduced(edit.committed))


def _lists_only_writable(permissions: Permissions, edit: Edit) -> bool:
    """Any other change of a manifest, such as a glob or an exclusion, may reach into an area."""
    (before, rest_before), (after, rest_after) = _split(edit.committed), _split(edit.data)
    files = [permissions.vault.workspace_path(entry) for entry in set(before).symmetric_difference(after)]
    return rest_before == rest_after and all(not is_glob(file) and permissions.writes(file) for file in files)


def _split(manifest: bytes | None) -> tuple[list[str], Any]:
    """The plain entries of `documents`, and all else."""
    try:
        table = json.loads(manifest or b"")
        entries = table.pop("documents", [])
        plain = [entry for entry in entries if isinstance(entry, str)]
        return plain, (table, [entry for entry in entries if not isinstance(entry, str)])
    except (ValueError, TypeError, AttributeError, RecursionError):
        return [], manifest
