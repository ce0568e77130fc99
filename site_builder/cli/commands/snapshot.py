from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter, validators
from msgspec.structs import asdict

from site_builder.building.export_folder import export_snapshot
from site_builder.building.repair import repair_store
from site_builder.cli.context import current_workspace, locked_workspace, starting_folder
from site_builder.cli.durations import Duration
from site_builder.cli.output import JsonFlag, counted, progress_bar, report, say, show
from site_builder.diagnostics import Refused, in_order
from site_builder.snapshot.diff import compare
from site_builder.snapshot.listing import Listed, list_snapshots
from site_builder.snapshot.names import resolve_id, short
from site_builder.snapshot.prune import Retention, carry_out, plan_prune
from site_builder.snapshot.rollback import release_hold, roll_back
from site_builder.snapshot.store import PUBLISHED
from site_builder.snapshot.verify import verify_publications, verify_store

snapshot = App(
    help="""Look into the snapshot store, and choose what it serves and keeps.

    Name a snapshot by its id, by the start of it, as `public` or `internal` for the last one built, or as `published`
    for the one that is served."""
)


@snapshot.command(name="list")
def list_(*, json: JsonFlag = False) -> int:
    """List the stored snapshots, newest first."""
    workspace = current_workspace()
    publications = workspace.publications()
    try:
        published = publications.current()
        log, log_faults = publications.log(published) if published else [], []
    except Refused as refusal:
        published, log, log_faults = None, [], list(refusal.diagnostics)
    listed, store_faults = list_snapshots(workspace.store(), log)
    faults, held = in_order([*log_faults, *store_faults]), bool(published and published.held)
    report(faults, json=json, snapshots=listed, served=published.internal if published else None, held=held)
    if not json:
        show(*(_row(item, held=held) for item in listed))
        if not listed and not faults:
            say("There are no snapshots yet. Run `pressmark build`.")
    return 1 if faults else 0


@snapshot.command
def verify(*ids: str, json: JsonFlag = False) -> int:
    """Hash everything in the store again.

    Parameters
    ----------
    ids
        Verify only these snapshots.
    """
    workspace = current_workspace()
    store = workspace.store()
    with progress_bar() as progress:
        found = verify_store(store, [resolve_id(store, name) for name in ids], progress)
    faults = in_order([*found.diagnostics, *(() if ids else verify_publications(store, workspace.publications()))])
    report(faults, json=json, snapshots=found.snapshots, objects=found.objects, damaged=found.damaged)
    if not json:
        show(*(f"damaged  {snapshot_id}" for snapshot_id in found.damaged))
        verified = f"{counted(found.snapshots, 'snapshot')} and {counted(found.objects, 'object')}"
        show(f"Verified {verified}: {counted(len(faults), 'fault')}.")
    return 1 if faults else 0


@snapshot.command
def repair(*, json: JsonFlag = False) -> int:
    """Make the damaged and missing parts of snapshots again from git. It changes nothing but the store."""
    with locked_workspace() as workspace, progress_bar() as progress:
        found = repair_store(workspace, progress)
        faults = found.diagnostics or verify_publications(workspace.store(), workspace.publications())
    report(faults, json=json, repaired=found.repaired, damaged=found.damaged)
    if not json:
        show(*(f"repaired {snapshot_id}" for snapshot_id in found.repaired))
        show(*(f"damaged  {snapshot_id}" for snapshot_id in found.damaged))
        show(f"Repaired {counted(len(found.repaired), 'snapshot')}; {len(found.damaged):,} still damaged.")
    return 1 if faults else 0


@snapshot.command
def diff(old: str, new: str, /, *, json: JsonFlag = False) -> None:
    """List what was added, removed and changed between two snapshots.

    Parameters
    ----------
    old
        The snapshot to compare from.
    new
        The snapshot to compare to.
    """
    store = current_workspace().store()
    before, after = (store.open(resolve_id(store, name)) for name in (old, new))
    difference = compare(before, after)
    if json:
        report((), json=True, old=before.id, new=after.id, **asdict(difference))
        return
    for changes in (difference.documents, difference.attachments):
        show(*(f"{change:<8} {path}" for change, paths in asdict(changes).items() for path in paths))
    if difference.other:
        show(f"Also different: {', '.join(difference.other)}.")


@snapshot.command
def export(id: str, /, out: Path, *, json: JsonFlag = False) -> None:
    """Write one snapshot as a plain folder.

    Parameters
    ----------
    id
        The snapshot.
    out
        A new or empty folder outside the vault.
    """
    workspace, folder = current_workspace(), (starting_folder() / out).resolve()
    snapshot_id = resolve_id(workspace.store(), id)
    export_snapshot(workspace, snapshot_id, folder)
    report((), json=json, snapshot_id=snapshot_id, folder=str(folder))
    if not json:
        show(f"Exported {short(snapshot_id)} to {folder}")


@snapshot.command
def rollback(id: str, /, *, json: JsonFlag = False) -> None:
    """Serve an earlier published snapshot, and hold publishing until `snapshot release`.

    Parameters
    ----------
    id
        An internal snapshot.
    """
    with locked_workspace() as workspace, progress_bar() as progress:
        store = workspace.store()
        published = roll_back(store, workspace.publications(), resolve_id(store, id), progress)
    report((), json=json, snapshot_id=published.internal, held=published.held)
    if not json:
        show(f"Serving {short(published.internal)}. Publishing is held until `pressmark snapshot release`.")


@snapshot.command
def release(*, json: JsonFlag = False) -> None:
    """End a rollback: serve the newest published snapshot, and allow publishing."""
    with locked_workspace() as workspace:
        published = release_hold(workspace.publications())
    report((), json=json, snapshot_id=published.internal, held=published.held)
    if not json:
        show(f"Serving {short(published.internal)}. Publishing is not held.")


@snapshot.command
def prune(
    *,
    keep: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None,
    older_than: Duration = None,
    dry_run: bool = False,
    json: JsonFlag = False,
) -> None:
    """Remove the snapshots that were never published, but for the last built.

    Published ones go only when asked, since citations name them. The newest and the served one always stay.

    Parameters
    ----------
    keep
        Remove published ones too, but for this many of the newest.
    older_than
        Remove those published longer ago than this, such as 30d. With --keep, only those that both would remove.
    dry_run
        Say what would go, and remove nothing.
    """
    with locked_workspace() as workspace:
        store, publications = workspace.store(), workspace.publications()
        plan = plan_prune(store, publications, Retention(keep, older_than))
        if not dry_run:
            carry_out(plan, store, publications)
    report((), json=json, snapshots=plan.snapshots, objects=len(plan.objects), waiting=plan.waiting, dry_run=dry_run)
    if not json:
        removed = f"{counted(len(plan.snapshots), 'snapshot')} and {counted(len(plan.objects), 'object')}"
        show(*plan.snapshots, f"{'Would remove' if dry_run else 'Removed'} {removed}.")
        if plan.waiting:
            show(f"Readers may still want {counted(plan.waiting, 'unused object')}: prune again in an hour.")


def _row(item: Listed, *, held: bool) -> str:
    served = PUBLISHED in item.pointers
    marks = {
        "published": item.published_at is not None,
        "served": served,
        "held": served and held,
        "working draft": item.working_draft,
    }
    others = (name for name in item.pointers if name != PUBLISHED)
    notes = ", ".join([*others, *(mark for mark, applies in marks.items() if applies)])
    stored, revision = f"{item.stored_at.astimezone():%Y-%m-%d %H:%M}", short(item.revision or "-")
    documents = counted(item.documents, "document")
    return f"{item.snapshot_id}  {item.audience:<8}  {stored}  {revision:<12}  {documents}  {notes}".rstrip()
