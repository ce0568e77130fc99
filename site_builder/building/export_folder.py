"""Writes an exported snapshot to a folder, whole or not at all."""

from pathlib import Path

from site_builder.building.staging import Staging
from site_builder.chunks import write_chunks
from site_builder.diagnostics import Refused, error
from site_builder.snapshot.export import exported_files
from site_builder.workspace import Workspace


def export_snapshot(workspace: Workspace, snapshot_id: str, folder: Path) -> None:
    folder = folder.resolve()
    _require_free(workspace, folder)
    with Staging(folder) as staging:
        for name, content in exported_files(workspace.store(), snapshot_id):
            path = (staging.folder / name).resolve()
            if not path.is_relative_to(staging.folder):
                message = f"The snapshot's path {name} leaves its folder. Restore the store, or build again."
                raise Refused(error("damaged_store", message))
            path.parent.mkdir(parents=True, exist_ok=True)
            write_chunks(path, content)
        _require_free(workspace, folder)
        staging.swap()


def _require_free(workspace: Workspace, folder: Path) -> None:
    # In the vault, a public glob could select the copies of internal notes; in the site, they would be deployed.
    for name, part in {"vault": workspace.vault, "site": workspace.site, "store": workspace.snapshots}.items():
        if folder.is_relative_to(part):
            raise Refused(error("foreign_folder", f"{folder} is inside the {name}. Export to a folder outside it."))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refused(error("foreign_folder", f"{folder} is in use. Export to a new or an empty folder."))
