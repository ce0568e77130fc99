"""Opens a user's drafts in a transaction, and records each write so that it is never done twice."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from msgspec import convert

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.drafts.model import Draft
from reader_service.drafts.originals import Originals
from reader_service.drafts.refusals import missing
from reader_service.drafts.requests import Write
from reader_service.drafts.schemas import DraftSummary, summary
from reader_service.drafts.session import DraftSession
from reader_service.drafts.uploads import remove_unused
from reader_service.operations import rows as operations
from site_builder.source.config import Config

_W = TypeVar("_W", bound=Write)


class DraftService:
    def __init__(self, database: Database, library: Library, config: Config) -> None:
        self._database, self._library, self._config = database, library, config

    @contextmanager
    def reading(self, user_id: str, scope: Scope) -> Iterator[DraftSession]:
        with self._database.read() as connection:
            yield DraftSession(connection, user_id, Originals(self._library, scope, self._config))

    @contextmanager
    def writing(self, user_id: str, scope: Scope) -> Iterator[DraftSession]:
        # Outside the transaction, since opening a snapshot is slow.
        originals = Originals(self._library, scope, self._config)
        with self._database.write() as connection:
            yield DraftSession(connection, user_id, originals)
            remove_unused(connection)

    def once(
        self, user_id: str, scope: Scope, change: Callable[[DraftSession, _W], Draft], request: _W
    ) -> DraftSummary:
        """A refusal undoes the whole transaction, so it leaves the operation's id unused."""
        operation = operations.new(request.operation_id, user_id, type(request).__name__.lower(), request)
        with self.writing(user_id, scope) as session:
            if first := operations.earlier(session.connection, operation):
                result = convert(first.result, DraftSummary)
                if not session.originals.may_name(result.path):
                    raise missing()
                return result
            result = summary(change(session, request), session.originals)
            operations.add(session.connection, operation)
            operations.succeed(session.connection, operation.id, result)
        return result
