"""The service's database, for a command."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from reader_service.database.connection import Database
from reader_service.database.migrate import open_database
from reader_service.errors import ServiceError
from site_builder.cli.context import current_workspace
from site_builder.diagnostics import Refused, error


@contextmanager
def current_database() -> Iterator[Database]:
    """What the service would refuse within the block, the command refuses."""
    with closing(open_database(current_workspace())) as database:
        try:
            yield database
        except ServiceError as refusal:
            raise Refused(error(refusal.code, refusal.message)) from refusal
