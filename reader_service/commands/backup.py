"""`backup`, `restore`, `move` and `take-over`."""

from pathlib import Path

from cyclopts import App

from reader_service.backup import moving, restoring, saving
from reader_service.commands.database import current_database
from reader_service.commands.refusals import as_command
from reader_service.publishing.publisher import take_over as become_publisher
from reader_service.running import require_stopped
from site_builder.cli.context import current_workspace, locked_workspace, say_waiting, starting_folder
from site_builder.cli.output import counted, progress_bar, report, show

move = App(help="Move this machine's state to PostgreSQL or a bucket. Stop the service first.")


def backup(file: Path, /) -> None:
    """Save the accounts, drafts, operations, working copy and published snapshots. The service may run."""
    target = starting_folder() / file
    with current_database() as database, progress_bar() as progress:
        contents = saving.back_up(current_workspace(), database, target, progress, say_waiting)
    report(contents.missing)
    show(f"Saved {counted(len(contents.members), 'file')} in {target}. It holds every internal note: keep it private.")


def restore(file: Path, /, *, force: bool = False) -> None:
    """Check a backup and put it in place, in a fresh clone.

    Parameters
    ----------
    force
        Move existing state aside, rather than refuse.
    """
    with as_command(), progress_bar() as progress:
        aside, missing = restoring.restore(
            current_workspace(), starting_folder() / file, force=force, progress=progress, on_wait=say_waiting
        )
    report(missing)
    show("Restored. `pressmark serve` starts the service.", *([f"The earlier state is in {aside}."] if aside else []))


@move.command
def database() -> None:
    """Copy the SQLite database into the empty one of PRESSMARK_DATABASE_URL."""
    with as_command(), locked_workspace() as workspace:
        require_stopped(workspace)
        show(f"Moved {counted(moving.move_database(workspace), 'row')}.")


@move.command
def store() -> None:
    """Copy the published snapshots into the empty bucket of PRESSMARK_STORE_URL."""
    with locked_workspace() as workspace:
        require_stopped(workspace)
        count, missing = moving.move_store(workspace)
    report(missing)
    show(f"Moved {counted(count, 'publication')}.")


def take_over() -> None:
    """Make this the host that publishes, in place of one that is gone. Its unpushed commits stay behind."""
    with current_database() as opened:
        become_publisher(current_workspace(), opened)
    show("This host now publishes. The earlier one is refused from its next publish on.")
