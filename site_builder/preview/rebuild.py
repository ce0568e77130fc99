"""One build for the preview. It touches neither site/ nor the store, so it needs no lock."""

from dataclasses import replace
from pathlib import Path

from site_builder.building.validate import validate
from site_builder.diagnostics import Diagnostic, in_order
from site_builder.failures import explain
from site_builder.memory_cache import MemoryCache
from site_builder.outputs.site_files import SiteFiles
from site_builder.preview.capture import captured, release_others
from site_builder.preview.stage import Scene, Site, Stage
from site_builder.progress import Progress
from site_builder.workspace import Workspace


def rebuild(root: Path, stage: Stage, scratch: Path, memory: MemoryCache, progress: Progress) -> tuple[Diagnostic, ...]:
    """Shows the new site, or the errors over the last one. Gives every diagnostic."""
    site = stage.scene.site
    try:
        workspace = replace(Workspace.at(root), memory=memory)  # Loaded again, since the config may have changed.
        made = validate(workspace, progress=progress)
        if site is None or site.snapshot_id != made.public.id:
            site = Site(SiteFiles(captured(made.public, scratch)), workspace.cache_folder())
    except Exception as problem:  # Whatever it is, the next save may mend it.
        diagnostics = explain(problem)
        stage.show(Scene(site, tuple(found for found in diagnostics if found.severity == "error")))
        return diagnostics
    stage.show(Scene(site))
    release_others(made.public, scratch)
    return in_order([*made.diagnostics, *site.files.warnings])
