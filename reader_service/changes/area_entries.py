"""Keeps a rename or a deletion from emptying an entry of the access file, which the web never edits with a note."""

from reader_service.changes.edits import Edits, validation_failed
from reader_service.changes.places import vault_path
from site_builder.diagnostics import error
from site_builder.source.globs import Exclusion
from site_builder.source.model import Vault


def require_areas_matched(vault: Vault, edits: Edits) -> None:
    changed = {path: data for file, data in edits.changed.items() if (path := vault_path(vault, file))}
    gone = [path for path, data in changed.items() if data is None]
    if not (gone and vault.areas):
        return
    after = {*vault.paths, *changed}.difference(gone)
    for area in vault.areas.at(*gone):
        for matches in (Exclusion([entry]).matches for entry in area.documents):
            if (path := next(filter(matches, gone), None)) and not any(map(matches, after)):
                message = (
                    f'"{path}" cannot be renamed or deleted yet: an entry of the area "{area.name}" matches no other '
                    "file. Ask an admin to change that entry first."
                )
                raise validation_failed(error("area_unmatched", message, vault.workspace_path(path)))
