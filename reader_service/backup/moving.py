"""Moves one machine's state to the database and the bucket that the environment names."""

from contextlib import closing
from dataclasses import replace

from reader_service.backup.published import PublishedBlobs, put_published
from reader_service.database.connection import DATABASE_FILE
from reader_service.database.migrate import open_database
from reader_service.database.rows_copy import add_rows, holds_rows, rows_of, tables_in
from reader_service.publishing.publisher import require_publisher
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.environment import DATABASE_URL, STORE_URL, Environment
from site_builder.workspace import Workspace


def has_local_database(workspace: Workspace) -> bool:
    return (workspace.state / DATABASE_FILE).exists()


def move_database(workspace: Workspace) -> int:
    """All rows or none. Gives how many. The file is kept under another name, so that nothing uses it by mistake."""
    workspace.environment.require(DATABASE_URL, "Moving the database")
    if not has_local_database(workspace):
        raise Refused(error("not_found", f"There is no {workspace.state / DATABASE_FILE} to move."))
    with closing(open_database(_local(workspace))) as source, closing(open_database(workspace)) as target:
        with source.write() as old, target.write() as new:
            if holds_rows(new):
                message = f"The database of {DATABASE_URL} already has users or drafts. Name an empty one."
                raise Refused(error("state_exists", message))
            tables = {table.name: table for table in tables_in(old)}
            count = sum(add_rows(new, table, rows_of(old, tables[table.name])) for table in tables_in(new))
        require_publisher(workspace, target)
    (workspace.state / DATABASE_FILE).replace(workspace.state / f"moved-{DATABASE_FILE}")
    return count


def move_store(workspace: Workspace) -> tuple[int, list[Diagnostic]]:
    """Gives the number of publications, and what was too damaged to move. The local folder is left as it is."""
    workspace.environment.require(STORE_URL, "Moving the store")
    local = _local(workspace)
    if local.publications().current() is None:
        raise Refused(error("not_found", "Nothing was published here, so `pressmark sync` can fill the bucket."))
    if workspace.publications().current() is not None:
        raise Refused(error("state_exists", f"{STORE_URL} already has published snapshots. Name an empty prefix."))
    put_published(workspace.blobs(), source := PublishedBlobs(local.blobs()))
    return len(local.publications().readable_log()), source.left_out()


def require_moved(workspace: Workspace) -> None:
    """Or the service would start afresh, without the users or without the snapshots that citations name."""
    environment = workspace.environment
    if environment.get(DATABASE_URL) and has_local_database(workspace):
        message = f"{DATABASE_URL} is set, and {DATABASE_FILE} is still here. Run `pressmark move database`."
        raise Refused(error("not_moved", message))
    published_here = environment.get(STORE_URL) and _local(workspace).publications().current()
    if published_here and workspace.publications().current() is None:
        message = f"{STORE_URL} is set, and the published snapshots are still here. Run `pressmark move store`."
        raise Refused(error("not_moved", message))


def _local(workspace: Workspace) -> Workspace:
    return replace(workspace, environment=Environment())
