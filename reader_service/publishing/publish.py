"""Makes a commit what readers see. Readers notice only the last step, which is one atomic write."""

from dataclasses import dataclass

from reader_service.publishing.working_copy import WorkingCopy
from site_builder.building.signals import uninterrupted
from site_builder.building.validate import require_sound
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.pipeline.snapshots import Made, make_snapshots
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.names import short
from site_builder.snapshot.records import Pointer
from site_builder.snapshot.search.indexes import Indexes
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace


@dataclass(frozen=True)
class Outcome:
    snapshot: Snapshot
    """The internal one, which is now served."""
    commit: str
    changed: bool
    """False if readers had these snapshots already."""
    warnings: tuple[Diagnostic, ...]


def require_not_held(workspace: Workspace) -> None:
    published = workspace.publications().current()
    if published and published.held:
        message = f"Readers were rolled back to {short(published.internal)}. Run `pressmark snapshot release` first."
        raise Refused(error("publishing_held", message))


def publish_commit(workspace: Workspace, copy: WorkingCopy, old: str, new: str, progress: Progress = silent) -> Outcome:
    """Moves the working copy from `old` to `new`. The caller holds the workspace lock, and is `copy.writing()`."""
    require_not_held(workspace)
    made = _build(workspace, copy, new, progress)
    _store(workspace, made, progress)
    _index(workspace, made, progress)
    copy.require_unedited(old, new)
    with uninterrupted():
        copy.move(old, new)
        copy.bring_files_along()
        changed = _point(workspace, made, new)
        copy.settle()
    return Outcome(made.internal, new, changed, made.diagnostics)


def _build(workspace: Workspace, copy: WorkingCopy, commit: str, progress: Progress) -> Made:
    made = make_snapshots(read_vault(copy.workspace, commit, workspace.config), workspace.cache(), progress)
    require_sound(made.diagnostics)
    return made


def _store(workspace: Workspace, made: Made, progress: Progress) -> None:
    with workspace.store().writing() as writer:
        for done, snapshot in enumerate((made.public, made.internal)):
            progress("Storing", done, 2)
            writer.add(snapshot)


def _index(workspace: Workspace, made: Made, progress: Progress) -> None:
    Indexes(workspace.state / "cache").ensure(made.internal, progress)


def _point(workspace: Workspace, made: Made, commit: str) -> bool:
    publications, snapshots = workspace.publications(), Pointer(made.public.id, made.internal.id)
    before = publications.current()
    if before and before.serves(snapshots):
        return False
    publications.publish(snapshots, commit)
    return True
