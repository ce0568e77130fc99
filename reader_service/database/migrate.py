"""Opens a workspace's database, brought up to this release's tables."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock

from reader_service.database.connection import DATABASE_FILE, Database
from reader_service.errors import ServiceError
from site_builder.diagnostics import Refused, error
from site_builder.workspace import Workspace


def open_database(workspace: Workspace) -> Database:
    state = workspace.make_state()
    database = Database(state)
    try:
        # SQLite does not wait its turn to switch a new file to WAL.
        with FileLock(state / "migration.lock"):
            _require_no_orphaned_log(state / DATABASE_FILE)
            migrate(database)
    except ServiceError as problem:
        cause = getattr(problem.__cause__, "orig", problem)
        message = f"{state / DATABASE_FILE} cannot be used ({cause}). Check its permissions, or restore it."
        raise Refused(error("unavailable", message)) from problem
    return database


def _require_no_orphaned_log(file: Path) -> None:
    """SQLite would make a new database and delete the log, which holds the newest drafts of the old one."""
    log = file.with_name(f"{file.name}-wal")
    if not file.exists() and log.exists() and log.stat().st_size:
        message = f"{file} is missing. Put it back. To start without its users and drafts, delete {log.name} too."
        raise Refused(error("unavailable", message))


def migrate(database: Database, to: str = "head") -> None:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
    with database.write() as connection:
        found = MigrationContext.configure(connection).get_current_revision()
        if found is not None and found not in known:
            raise Refused(
                error("newer_format", f"The database has format {found}, of a later release. Upgrade Pressmark.")
            )
        config.attributes["connection"] = connection
        command.upgrade(config, to)
