import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import bindparam, insert, literal_column, select, table, update

from reader_service.database.connection import DATABASE_FILE, Database
from reader_service.database.tables import users
from reader_service.documents.library import Library
from reader_service.documents.scope import EVERYTHING
from reader_service.waiting import WouldWait
from site_builder.workspace import Workspace
from tests.reader_service.sync.syncing import synced
from tests.workspaces import set_environment


def test_a_locked_database_is_not_waited_for(tmp_path):
    query = select(literal_column("count(*)")).select_from(table("sqlite_master"))
    with closing(Database(tmp_path)) as database:
        assert database.first(query, {}) == (0,)
        database.close()  # An open connection would keep the other from locking the whole file.
        with closing(sqlite3.connect(tmp_path / DATABASE_FILE)) as other:
            other.executescript("PRAGMA locking_mode = EXCLUSIVE; CREATE TABLE made (x)")
            with pytest.raises(WouldWait):
                database.first(query, {}, wait=False)
        assert database.first(query, {}, wait=False) == (1,)


@pytest.mark.one_database
def test_a_row_is_the_same_without_waiting_and_each_reading_sees_the_last_commit(tmp_path):
    query = select(users).where(users.c.created_at > bindparam("since"), users.c.email == "").order_by(users.c.id)
    flags = {"disabled": False, "may_read": True, "may_write": False, "may_publish": False}
    with closing(Database(tmp_path)) as database:
        with database.write() as connection:
            users.create(connection)
            for name in "abc":
                values = {"id": name, "name": name, "name_key": name, "email": "", "created_at": 1.5, **flags}
                connection.execute(insert(users).values(values))
        for groups in (["甲方"], []):
            with database.write() as connection:
                connection.execute(update(users).values(groups=groups))
            row = database.first(query, {"since": 1}, wait=False)
            assert row._asdict() == database.first(query, {"since": 1})._asdict()
            assert row.groups == groups and row.may_read is True
        assert database.first(query, {"since": 2}, wait=False) is None


def test_a_new_snapshot_is_opened_only_by_a_caller_that_may_wait(serve):
    service = serve({"a.md": "A"})
    library = Library(service.workspace)
    assert library.served(EVERYTHING) is library.served(EVERYTHING, wait=False)
    newer = service.publish({"content/a.md": "B"})
    with pytest.raises(WouldWait):
        library.served(EVERYTHING, wait=False)
    assert library.served(EVERYTHING).snapshot_id == library.served(EVERYTHING, wait=False).snapshot_id == newer


@pytest.mark.one_database
def test_a_store_that_may_be_elsewhere_is_always_a_wait(root, s3):
    synced(set_environment(root, **s3.new_store()))
    library = Library(Workspace.at(root))
    library.served(EVERYTHING)
    with pytest.raises(WouldWait):
        library.served(EVERYTHING, wait=False)
