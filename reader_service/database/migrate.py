"""Opens a workspace's database, brought up to this release's tables."""

from pathlib import Path

from filelock import FileLock
from sqlalchemy import Connection, inspect

from reader_service.database.connection import DATABASE_FILE, Database
from reader_service.database.long_work import long_work
from reader_service.errors import ServiceError
from site_builder.diagnostics import Refused, error
from site_builder.environment import DATABASE_URL
from site_builder.workspace import Workspace

_MIGRATIONS = Path(__file__).with_name("migrations")


def open_database(workspace: Workspace) -> Database:
    state, url = workspace.make_state(), workspace.environment.get(DATABASE_URL)
    database = Database(state, url)
    try:
        # SQLite does not wait its turn to switch a new file to WAL.
        with FileLock(state / "migration.lock"):
            if not url:
                _require_no_orphaned_log(state / DATABASE_FILE)
            with database.write() as connection:
                upgrade(connection, "head")
    except ServiceError as problem:
        cause = " ".join(str(getattr(problem.__cause__, "orig", problem)).split())
        message = (
            f"The database of {DATABASE_URL} cannot be used ({cause}). Start its server, or correct the URL."
            if url
            else f"{state / DATABASE_FILE} cannot be used ({cause}). Check its permissions, or restore it."
        )
        raise Refused(error("unavailable", message)) from problem
    return database


def _require_no_orphaned_log(file: Path) -> None:
    """SQLite would make a new database and delete the log, which holds the newest drafts of the old one."""
    log = file.with_name(f"{file.name}-wal")
    if not file.exists() and log.exists() and log.stat().st_size:
        message = f"{file} is missing. Put it back. To start without its users and drafts, delete {log.name} too."
        raise Refused(error("unavailable", message))


def format_of(connection: Connection) -> str | None:
    """None for a database that is empty."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def known_formats() -> set[str]:
    """A migration's file is named after its revision."""
    return {file.name[1:].partition("_")[0] for file in (_MIGRATIONS / "versions").glob("v*_*.py")}


def upgrade(connection: Connection, to: str) -> None:
    """Within the caller's transaction."""
    found, known = format_of(connection), known_formats()
    if found is not None and found not in known:
        message = f"The database has format {found}, of a later release. Upgrade Pressmark."
        raise Refused(error("newer_format", message))
    if found != max(known, key=int):
        _migrate(connection, to)


def _migrate(connection: Connection, to: str) -> None:
    from alembic import command, config  # Slow to import, and needed once for each release.

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    with long_work():
        command.upgrade(settings, to)
