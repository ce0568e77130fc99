"""The service's database, for a command."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from reader_service.commands.refusals import as_command
from reader_service.database.connection import Database
from reader_service.database.migrate import open_database
from site_builder.cli.context import current_workspace


@contextmanager
def current_database() -> Iterator[Database]:
    with closing(open_database(current_workspace())) as database, as_command():
        yield database
