"""The folder that a site is written to: which ones may be replaced, and how."""

import os
import stat
from pathlib import Path

from site_builder.building.staging import Staging
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.outputs.site import SiteWriter
from site_builder.outputs.site_files import SiteFiles
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Snapshot
from site_builder.source.files import SITE_MARK
from site_builder.workspace import Workspace

_MARK_TEXT = b"Pressmark made this folder, and replaces all of it at the next build.\n"
_OPEN_FOLDER, _OPEN_FILE = 0o755, 0o644


def replace_site(
    workspace: Workspace, snapshot: Snapshot, folder: Path, progress: Progress = silent
) -> tuple[Diagnostic, ...]:
    """Puts a public snapshot's site in place of `folder`, whole or not at all, and gives the warnings.

    The caller sees to it that a folder has one writer at a time.
    """
    folder = folder.resolve()
    require_replaceable(workspace, folder)
    with Staging(folder) as staging:
        writer = site_writer(workspace, snapshot, staging)
        writer.write_pages(progress)
        writer.write_search_index(progress)
        finish_site(staging.folder)
        require_replaceable(workspace, folder)
        staging.swap()
    return writer.warnings


def site_writer(workspace: Workspace, snapshot: Snapshot, staging: Staging) -> SiteWriter:
    files = SiteFiles(snapshot)
    return SiteWriter(files, staging.folder, cache=workspace.cache_folder(), previous=staging.target)


def finish_site(folder: Path) -> None:
    """Marks the folder as one that a later build may replace, and lets a web server read it."""
    (folder / SITE_MARK).write_bytes(_MARK_TEXT)
    _open_to_all(folder)


def require_replaceable(workspace: Workspace, folder: Path) -> None:
    if fault := _fault(workspace, folder):
        message = f"The site cannot go to {folder}: {fault}. Choose another folder with --out."
        raise Refused(error("foreign_folder", message))


def _fault(workspace: Workspace, folder: Path) -> str | None:
    closed = {"manifests": workspace.manifests, "store": workspace.snapshots, "state folder": workspace.state}
    for name, part in {"workspace": workspace.root, "vault": workspace.vault, **closed}.items():
        if part.is_relative_to(folder):
            return f"that would replace the {name}"
    for name, part in closed.items():
        if folder.is_relative_to(part):
            return f"it is inside the {name}"
    if ".git" in folder.parts:
        return "it is inside git's own folder"
    if not folder.exists():
        return None
    if not folder.is_dir():
        return "it is a file"
    if any(folder.iterdir()) and not (folder / SITE_MARK).is_file():
        return f"it is not empty, and Pressmark did not make it (it has no {SITE_MARK})"
    if any(".git" in folders or ".git" in files for _, folders, files in os.walk(folder)):
        return "it holds a git repository, which would be lost"
    return None


def _open_to_all(folder: Path) -> None:
    """A web server runs as another user, whatever the umask of the build. One umask made all, so two tell for all."""
    if _allows(folder, _OPEN_FOLDER) and _allows(folder / SITE_MARK, _OPEN_FILE):
        return
    for path in (folder, *folder.rglob("*")):
        path.chmod(stat.S_IMODE(path.stat().st_mode) | (_OPEN_FOLDER if path.is_dir() else _OPEN_FILE))


def _allows(path: Path, permissions: int) -> bool:
    return path.stat().st_mode & permissions == permissions
