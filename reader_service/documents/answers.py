"""List, search, read, changes and citation checks. Routes, MCP tools and commands all give these same answers."""

from dataclasses import dataclass

from reader_service.documents import catalogue, changes, citations, reading
from reader_service.documents.library import Library
from reader_service.documents.renames import Renames
from reader_service.documents.schemas import Catalogue, Hits
from reader_service.documents.scope import Scope
from reader_service.errors import ServiceError

DEFAULT_HITS = 20


@dataclass(frozen=True)
class Answers:
    library: Library
    scope: Scope

    def list(
        self,
        filters: catalogue.Filters,
        snapshot: str | None = None,
        cursor: str | None = None,
        limit: int = catalogue.DEFAULT_LIMIT,
    ) -> Catalogue:
        return Catalogue.of(catalogue.page(self.library, self.scope, filters, snapshot, cursor, _checked(limit)))

    def search(
        self, query: str, filters: catalogue.Filters, snapshot: str | None = None, limit: int = DEFAULT_HITS
    ) -> Hits:
        self.library.check_query(query)  # An invalid request is refused before an unknown snapshot is.
        limit, view = _checked(limit), self.library.view(self.scope, snapshot, history=filters.history)
        return Hits.of(view, self.library.search(view, query, catalogue.paths_matching(view, filters), limit))

    def read(
        self, path: str, anchor: str = "", offset: int = 0, snapshot: str | None = None, *, history: bool = False
    ) -> reading.Reading:
        return reading.read(self.library.view(self.scope, snapshot, history=history), path, anchor, offset)

    def changes(self, since: str, snapshot: str | None = None, *, history: bool = False) -> changes.Changes:
        old, new = (self.library.view(self.scope, named, history=True) for named in (since, snapshot))
        return changes.changes(old, new, history=history)

    def check_citation(self, url: str, snapshot: str | None = None) -> citations.Verdict:
        cited = citations.Cited.parse(url)
        old, new = (self.library.view(self.scope, named, history=True) for named in (cited.snapshot_id, snapshot))
        return citations.check(cited, old, new, Renames(old, new, self.library.between(old, new)))


def _checked(limit: int) -> int:
    if not 1 <= limit <= catalogue.LARGEST_LIMIT:
        raise ServiceError("invalid", f"The limit is from 1 to {catalogue.LARGEST_LIMIT:,}.")
    return limit
