"""Puts a backup in place. State that it replaces is moved aside, never deleted."""

import base64
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from sqlalchemy import LargeBinary, Table

from reader_service.backup import archive
from reader_service.backup.archive import DATABASE, SOURCE, STORE, Reader
from reader_service.backup.published import put_published
from reader_service.backup.saving import add_database
from reader_service.database.connection import DATABASE_FILE
from reader_service.database.migrate import known_formats, open_database, upgrade
from reader_service.database.rows_copy import Values, add_rows, holds_rows, tables_in
from reader_service.database.tables import metadata
from reader_service.publishing.publisher import take_over
from reader_service.running import require_stopped
from reader_service.working_copy.checkout import Checkout
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.environment import DATABASE_URL
from site_builder.progress import Progress
from site_builder.snapshot.blobs import FileBlobs
from site_builder.snapshot.store import PUBLICATIONS, PUBLISHED, ROLLBACKS, pointer_key
from site_builder.workspace import WORKING_COPY_FOLDER, Workspace


def restore(
    workspace: Workspace, file: Path, *, force: bool, progress: Progress, on_wait: Callable[[], None]
) -> tuple[Path | None, list[Diagnostic]]:
    """Gives the folder that holds the replaced state, if there was any, and what the backup lacks of the store."""
    progress("Checking the backup", 0, 4)
    with archive.reading(file) as backup:
        if backup.contents.database_format not in known_formats():
            raise Refused(error("newer_format", "This backup's database is of a later release. Upgrade Pressmark."))
        Checkout.of(workspace)
        require_stopped(workspace)
        if (existing := _existing(workspace)) and not force:
            message = (
                f"This workspace already has {' and '.join(existing)}. Nothing was written. "
                "Restore into a fresh clone, or add --force to move that state aside."
            )
            raise Refused(error("state_exists", message))
        workspace.claim_bucket(from_another=True)
        with workspace.locked(on_wait):
            aside = _move_aside(workspace) if existing else None
            progress("Restoring the working copy", 1, 4)
            _restore_source(backup, workspace.state / WORKING_COPY_FOLDER)
            progress("Restoring the database", 2, 4)
            _restore_database(backup, workspace)
            progress("Restoring the snapshots", 3, 4)
            put_published(workspace.blobs(), ((key, backup.chunks(STORE + key)) for key in backup.under(STORE)))
    return aside, backup.contents.missing


def _existing(workspace: Workspace) -> list[str]:
    found = {
        "users or drafts": _database_is_used(workspace),
        "a working copy": any((workspace.state / WORKING_COPY_FOLDER).glob("*")),
        "published snapshots": workspace.blobs().get(pointer_key(PUBLISHED)) is not None,
    }
    return [name for name, is_there in found.items() if is_there]


def _database_is_used(workspace: Workspace) -> bool:
    is_local = not workspace.environment.get(DATABASE_URL)
    has_file = any(workspace.state.glob(f"{DATABASE_FILE}*"))
    if is_local != has_file:  # A file that was never moved to PostgreSQL would keep the service from starting.
        return has_file
    try:
        with closing(open_database(workspace)) as database, database.read() as connection:
            return holds_rows(connection)
    except Refused:
        if is_local:  # Damaged, which is a reason to restore.
            return True
        raise


def _move_aside(workspace: Workspace) -> Path:
    """The store's objects and manifests stay where they are."""
    aside = Path(tempfile.mkdtemp(prefix=f"replaced-{datetime.now(UTC):%Y%m%d}-", dir=workspace.state))
    blobs = workspace.blobs()
    keys = (*blobs.list(PUBLICATIONS), *blobs.list(ROLLBACKS), pointer_key(PUBLISHED))
    FileBlobs(aside / "snapshots").put((key, data) for key in keys if (data := blobs.get(key)) is not None)
    if workspace.environment.get(DATABASE_URL):
        with (
            closing(open_database(workspace)) as database,
            database.frozen() as connection,
            archive.writing(aside / "database.zip") as writer,
        ):
            add_database(writer, connection)
    for path in (*workspace.state.glob(f"{DATABASE_FILE}*"), *workspace.state.glob(WORKING_COPY_FOLDER)):
        path.rename(aside / path.name)
    return aside


def _restore_source(backup: Reader, root: Path) -> None:
    if not (names := backup.under(SOURCE)):
        return
    incoming, contents = root.with_suffix(".incoming"), backup.contents
    shutil.rmtree(incoming, ignore_errors=True)
    FileBlobs(incoming).put((name, backup.chunks(SOURCE + name)) for name in names)
    for name in contents.folders:
        (incoming / name.removeprefix(SOURCE)).mkdir(parents=True, exist_ok=True)
    for name in contents.executable:
        (incoming / name.removeprefix(SOURCE)).chmod(0o755)
    for name, target in contents.symlinks.items():  # Last, so that nothing is written through one.
        (incoming / name.removeprefix(SOURCE)).symlink_to(target)
    incoming.replace(root)


def _restore_database(backup: Reader, workspace: Workspace) -> None:
    """In one transaction: the tables as they were then, their rows, and the migrations since."""
    with closing(open_database(workspace)) as database:
        with database.write() as connection:
            for table in reversed(tables_in(connection, {*metadata.tables, "alembic_version"})):
                table.drop(connection)
            upgrade(connection, backup.contents.database_format)
            for table in tables_in(connection, {Path(name).stem for name in backup.under(DATABASE)}):
                add_rows(connection, table, _rows(backup, table))
            upgrade(connection, "head")
        take_over(workspace, database)


def _rows(backup: Reader, table: Table) -> Iterator[Values]:
    binary = {column.name for column in table.columns if isinstance(column.type, LargeBinary)}
    with backup.archive.open(f"{DATABASE}{table.name}.jsonl") as lines:
        for row in map(msgspec.json.decode, lines):
            yield row | {column: base64.b64decode(row[column]) for column in binary if row[column] is not None}
