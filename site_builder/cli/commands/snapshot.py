from pathlib import Path

from cyclopts import App
from msgspec.structs import asdict

from site_builder.building.export_folder import export_snapshot
from site_builder.cli.context import current_workspace, starting_folder
from site_builder.cli.output import JsonFlag, counted, progress_bar, report, say, show
from site_builder.snapshot.diff import compare
from site_builder.snapshot.listing import Listed, list_snapshots
from site_builder.snapshot.names import resolve_id, short
from site_builder.snapshot.verify import verify_store

snapshot = App(
    help="""Look into the snapshot store.

    Name a snapshot by its id, by the start of it, or as `public` or `internal` for the last one built."""
)


@snapshot.command(name="list")
def list_(*, json: JsonFlag = False) -> int:
    """List the stored snapshots, newest first."""
    listed, faults = list_snapshots(current_workspace().store())
    report(faults, json=json, snapshots=listed)
    if not json:
        show(*map(_row, listed))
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
    store = current_workspace().store()
    with progress_bar() as progress:
        found = verify_store(store, [resolve_id(store, name) for name in ids], progress)
    report(found.diagnostics, json=json, snapshots=found.snapshots, objects=found.objects, damaged=found.damaged)
    if not json:
        show(*(f"damaged  {snapshot_id}" for snapshot_id in found.damaged))
        faults = counted(len(found.diagnostics), "fault")
        show(f"Verified {counted(found.snapshots, 'snapshot')} and {counted(found.objects, 'object')}: {faults}.")
    return 1 if found.diagnostics else 0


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


def _row(item: Listed) -> str:
    notes = ", ".join([*item.pointers, *(["working draft"] if item.working_draft else [])])
    stored, revision = f"{item.stored_at.astimezone():%Y-%m-%d %H:%M}", short(item.revision or "-")
    documents = counted(item.documents, "document")
    return f"{item.snapshot_id}  {item.audience:<8}  {stored}  {revision:<12}  {documents}  {notes}".rstrip()
