"""One build for the preview. It touches neither site/ nor the store, so it needs no lock."""

import shutil
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import unquote, urlsplit

from site_builder.building.validate import validate
from site_builder.diagnostics import Diagnostic, in_order
from site_builder.failures import explain
from site_builder.outputs.site import write_site
from site_builder.preview.stage import Scene, Site, Stage
from site_builder.progress import Progress
from site_builder.snapshot.model import Snapshot
from site_builder.workspace import Workspace


def rebuild(root: Path, stage: Stage, scratch: Path, progress: Progress) -> tuple[Diagnostic, ...]:
    """Shows the new site, or the errors over the last one. Gives every diagnostic."""
    site = stage.scene.site
    try:
        made = validate(Workspace.at(root), progress=progress)
        if site is None or site.snapshot_id != made.public.id:
            site = _write(made.public, Path(mkdtemp(dir=scratch)), progress)
    except Exception as problem:  # Whatever it is, the next save may mend it.
        diagnostics = explain(problem)
        stage.show(Scene(site, tuple(found for found in diagnostics if found.severity == "error")))
        return diagnostics
    stage.show(Scene(site))
    return in_order([*made.diagnostics, *site.warnings])


def _write(snapshot: Snapshot, folder: Path, progress: Progress) -> Site:
    try:
        warnings = tuple(write_site(snapshot, folder, progress))
    except Exception:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    base = unquote(urlsplit(snapshot.manifest.site.url).path).rstrip("/") + "/"
    return Site(snapshot.id, folder, base, warnings)
