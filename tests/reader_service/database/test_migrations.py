from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from reader_service.database.migrate import _MIGRATIONS, format_of, known_formats, open_database
from reader_service.database.tables import metadata
from site_builder.diagnostics import Refused
from site_builder.workspace import Workspace
from tests.workspaces import make_workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace.at(make_workspace(tmp_path, {"A.md": ""}))


def test_the_migrations_make_the_tables_that_the_code_uses(workspace):
    with closing(open_database(workspace)) as database, database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_the_formats_are_alembics_revisions(workspace):
    scripts = ScriptDirectory(_MIGRATIONS)
    assert known_formats() == {script.revision for script in scripts.walk_revisions()}
    with closing(open_database(workspace)) as database, database.read() as connection:
        assert format_of(connection) == scripts.get_current_head() == max(known_formats(), key=int)


def test_a_database_of_a_later_release_is_refused(workspace):
    with closing(open_database(workspace)) as database, database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(Refused, match="Upgrade Pressmark"):
        open_database(workspace)


@pytest.mark.one_database
def test_a_damaged_database_is_named_and_left_alone(workspace):
    file = workspace.make_state() / "pressmark.db"
    file.write_bytes(b"rubbish" * 1000)
    with pytest.raises(Refused, match=r"pressmark\.db cannot be used"):
        open_database(workspace)
    assert file.read_bytes() == b"rubbish" * 1000
