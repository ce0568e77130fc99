import os
from contextlib import closing

from sqlalchemy import func, insert, select

from reader_service.database.connection import Database
from reader_service.database.migrate import open_database, upgrade
from reader_service.database.rows_copy import tables_in
from reader_service.database.tables import upload_chunks
from reader_service.drafts import rows, uploads
from reader_service.drafts.model import Upload
from site_builder.environment import DATABASE_URL
from site_builder.snapshot.model import sha256
from site_builder.workspace import Workspace


def test_an_upload_of_format_4_is_cut_into_chunks_that_go_when_it_does(root):
    workspace, data = Workspace.at(root), os.urandom(600_000)
    with closing(Database(workspace.make_state(), workspace.environment.get(DATABASE_URL))) as database:
        with database.write() as connection:
            upgrade(connection, "4")
        upload = Upload("ann", "a.mp4", sha256(data), len(data))
        with database.write() as connection:
            old = {table.name: table for table in tables_in(connection)}
            names = dict.fromkeys(("id", "name", "name_key"), "ann")
            flags = dict.fromkeys(("disabled", "may_read", "may_write", "may_publish"), False)
            connection.execute(insert(old["users"]).values(email="", created_at=0, **names, **flags))
            values = {"path": upload.path, "sha256": upload.sha256, "size": upload.size, "created_at": 0, "data": data}
            connection.execute(insert(old["uploads"]).values(user_id=upload.user_id, **values))
    with closing(open_database(workspace)) as database:
        chunks = list(uploads.read(database, upload))
        assert (len(chunks), b"".join(chunks) == data) == (3, True)
        with database.write() as connection:
            rows.remove_upload(connection, upload)
            assert connection.scalar(select(func.count()).select_from(upload_chunks)) == 0
