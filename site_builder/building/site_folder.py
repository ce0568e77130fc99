"""Writes a stored snapshot's site to a folder, outside a build."""

from contextlib import ExitStack
from pathlib import Path

from site_builder.building.replaceable import require_replaceable
from site_builder.building.site_update import SiteUpdate
from site_builder.diagnostics import Diagnostic
from site_builder.outputs.site_files import SiteFiles
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Snapshot
from site_builder.workspace import Workspace


def replace_site(
    workspace: Workspace, snapshot: Snapshot, folder: Path, progress: Progress = silent
) -> tuple[Diagnostic, ...]:
    """Puts a public snapshot's site in place of `folder`, whole or not at all, and gives the warnings.

    The caller sees to it that a folder has one writer at a time. It may be served for months without another
    update, so it gets no twin, through which harm to the cache would reach it.
    """
    listing = require_replaceable(workspace, folder.resolve())
    files = SiteFiles(snapshot)
    with ExitStack() as stack:
        update = SiteUpdate(stack, workspace, listing, files, ledger="deploy-ledger", keeps_twin=False)
        update.write_pages(progress)
        update.complete(progress)
        with update.swapped():
            pass
        update.settle()
    return files.warnings
