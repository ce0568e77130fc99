import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import literal_column, select, table

from reader_service.database.connection import DATABASE_FILE, Database
from reader_service.documents.library import Library
from reader_service.waiting import WouldWait
from site_builder.snapshot.search.indexes import Indexes


def library_of(workspace, **options):
    indexes = Indexes(workspace.state / "cache")
    return Library(workspace.store(), workspace.publications(), indexes, workspace.config.limits, **options)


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
    library = library_of(service.workspace, on_disk=True)
    assert library.served() is library.served(wait=False)
    newer = service.publish({"content/a.md": "B"})
    with pytest.raises(WouldWait):
        library.served(wait=False)
    assert library.served().snapshot.id == library.served(wait=False).snapshot.id == newer


def test_a_store_that_may_be_elsewhere_is_always_a_wait(serve):
    library = library_of(serve({"a.md": "A"}).workspace)
    library.served()
    with pytest.raises(WouldWait):
        library.served(wait=False)
