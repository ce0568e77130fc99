"""Which folders a site may replace."""

from pathlib import Path

from site_builder.building.listing import Listing
from site_builder.diagnostics import Refused, error
from site_builder.source.files import SITE_MARK
from site_builder.workspace import Workspace


def require_replaceable(workspace: Workspace, folder: Path, listing: Listing | None = None) -> Listing:
    """Gives what the folder holds. With that as `listing`, a second check is quicker."""
    if fault := _fault(workspace, folder):
        raise _refusal(folder, fault)
    if listing:
        listing.look_again()
    listing = listing or Listing(folder)
    if listing.holds_git:
        raise _refusal(folder, "it holds a git repository, which would be lost")
    return listing


def _refusal(folder: Path, fault: str) -> Refused:
    message = f"The site cannot go to {folder}: {fault}. Choose another folder with --out."
    return Refused(error("foreign_folder", message))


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
    return None
