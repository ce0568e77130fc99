import gc
from pathlib import Path

from site_builder.building.build import build_workspace
from site_builder.cli.context import locked_workspace, starting_folder
from site_builder.cli.output import JsonFlag, StrictFlag, counted, progress_bar, report, show
from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.names import short
from site_builder.source.manifest import MANIFEST_FILES


def build(
    *, rev: str | None = None, out: Path | None = None, strict: StrictFlag = False, json: JsonFlag = False
) -> None:
    """Store both audiences' snapshots and write the public site.

    Parameters
    ----------
    rev
        Build this commit, not the files as they are now.
    out
        Write the site to this folder, not to site/.
    """
    gc.disable()  # A build makes millions of objects, hardly any cycles, and then the process ends.
    with locked_workspace() as workspace, progress_bar() as progress:
        site = starting_folder() / out if out else workspace.site
        built = build_workspace(workspace, site, rev=rev, strict=strict, progress=progress)
    gc.freeze()  # A build leaves nothing to close, and Python would search its large heap for cycles on the way out.
    report(built.warnings, json=json, public=_summary(built.public), internal=_summary(built.internal))
    if not json:
        show(_line(built.public), _line(built.internal), f"site      {site.resolve()}")
        if not built.public.documents:
            show(f"Nothing is public yet: list notes in {MANIFEST_FILES['public']}.")


def _summary(snapshot: Snapshot) -> dict[str, object]:
    return {
        "snapshot_id": snapshot.id,
        "revision": snapshot.manifest.revision,
        "working_draft": snapshot.manifest.working_draft,
        "documents": len(snapshot.documents),
    }


def _line(snapshot: Snapshot) -> str:
    draft = ", working draft" if snapshot.manifest.working_draft else ""
    documents = counted(len(snapshot.documents), "document")
    return f"{snapshot.manifest.audience:<8}  {short(snapshot.id)}  {documents}{draft}"
