import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import literal_column, select, table

from reader_service.database.connection import DATABASE_FILE, Database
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
