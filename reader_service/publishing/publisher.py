"""Keeps a second host from publishing through a shared database. The workspace lock does the same for a bucket."""

from contextlib import closing, nullcontext

from sqlalchemy import Connection, delete, insert, select

from reader_service.database.connection import Database
from reader_service.database.migrate import open_database
from reader_service.database.tables import publisher
from site_builder.environment import DATABASE_URL
from site_builder.host import Host, this_host
from site_builder.workspace import Workspace


def publisher_in(connection: Connection) -> Host | None:
    row = connection.execute(select(publisher)).first()
    return Host(row.id, row.name) if row else None


def is_publisher(workspace: Workspace, database: Database) -> bool:
    """False once another host has taken over. It writes nothing, so it may be asked often."""
    if not workspace.environment.get(DATABASE_URL):
        return True
    with database.read() as connection:
        found = publisher_in(connection)
    return found is None or found.id == this_host(workspace.make_state()).id


def require_publisher(workspace: Workspace, database: Database | None = None) -> None:
    """The first host to ask becomes the publisher."""
    if not workspace.environment.get(DATABASE_URL):
        return
    host = this_host(workspace.make_state())
    with (
        nullcontext(database) if database else closing(open_database(workspace)) as opened,
        opened.write() as connection,
    ):
        if found := publisher_in(connection):
            host.require_to_be(found, "database")
        else:
            _name(connection, host)


def take_over(workspace: Workspace, database: Database) -> None:
    workspace.claim_bucket(from_another=True)
    if workspace.environment.get(DATABASE_URL):
        with database.write() as connection:
            _name(connection, this_host(workspace.make_state()))


def _name(connection: Connection, host: Host) -> None:
    connection.execute(delete(publisher))
    connection.execute(insert(publisher).values(id=host.id, name=host.name))
