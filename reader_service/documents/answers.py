"""List, search, read, changes and citation checks. Routes, MCP tools and commands all give these same answers."""

from dataclasses import dataclass

from msgspec.structs import replace

from reader_service.documents import catalogue, changes, citations, reading
from reader_service.documents.library import Library
from reader_service.documents.paging import Cursor, Fits, digest, largest, page_from
from reader_service.documents.renames import Renames
from reader_service.documents.schemas import Catalogue, Hits
from reader_service.documents.scope import Scope
from reader_service.errors import ServiceError
from reader_service.waiting import WouldWait

DEFAULT_HITS = 20


@dataclass(frozen=True)
class Answers:
    library: Library
    scope: Scope
    fits: Fits | None = None
    """With this, a page or a part also ends by its size."""

    def list(
        self,
        filters: catalogue.Filters,
        snapshot: str | None = None,
        cursor: str | None = None,
        limit: int = catalogue.DEFAULT_LIMIT,
    ) -> Catalogue:
        limit, rest = _checked(limit), catalogue.remaining(self.library, self.scope, filters, snapshot, cursor)
        return largest(lambda size: Catalogue.of(rest.page(size)), limit, self.fits)

    def search(
        self,
        query: str,
        filters: catalogue.Filters,
        snapshot: str | None = None,
        limit: int = DEFAULT_HITS,
        cursor: str | None = None,
        *,
        syntax: bool = False,
        wait: bool = True,
    ) -> Hits:
        """`limit` counts the hits of all pages together. With `syntax`, the query may have operators.

        Without `wait`, it may raise WouldWait.
        """
        self.library.check_query(query)  # An invalid request is refused before an unknown snapshot is.
        limit, question = _checked(limit), digest(["search", query, filters, *["syntax"] * syntax])
        at = Cursor.read(cursor, question, snapshot) if cursor else None
        if not at and snapshot is None and filters == catalogue.Filters():
            view = self.library.served(self.scope, wait=wait)
        elif wait:
            view = self.library.view(self.scope, at.snapshot_id if at else snapshot, history=filters.history)
        else:
            raise WouldWait
        at = at or Cursor(view.snapshot_id, question, limit=limit)
        hits = self.library.search(
            view, query, catalogue.paths_matching(view, filters), _checked(at.limit), syntax=syntax, wait=wait
        )
        paths = [hit.path for hit in hits]
        return page_from(at, paths, lambda part, following: Hits.of(view, hits[part], following), self.fits)

    def read(
        self, path: str, anchor: str = "", offset: int = 0, snapshot: str | None = None, *, history: bool = False
    ) -> reading.Reading:
        return reading.read(self.library.view(self.scope, snapshot, history=history), path, anchor, offset, self.fits)

    def changes(
        self, since: str, snapshot: str | None = None, cursor: str | None = None, *, history: bool = False
    ) -> changes.Changes:
        old = self.library.view(self.scope, since, history=True)
        question = digest(["changes", old.snapshot_id, history])
        at = Cursor.read(cursor, question, snapshot) if cursor else None
        new = self.library.view(self.scope, at.snapshot_id if at else snapshot, history=True)
        whole = changes.changes(old, new, history=history)
        return page_from(
            at or Cursor(new.snapshot_id, question),
            [change.path for change in whole.items],
            lambda part, following: replace(whole, items=whole.items[part], next_cursor=following),
            self.fits,
        )

    def check_citation(self, url: str, snapshot: str | None = None) -> citations.Verdict:
        cited = citations.Cited.parse(url)
        old, new = (self.library.view(self.scope, named, history=True) for named in (cited.snapshot_id, snapshot))
        return citations.check(cited, old, new, Renames(old, new, self.library.between(old, new)))


def _checked(limit: int) -> int:
    if not 1 <= limit <= catalogue.LARGEST_LIMIT:
        raise ServiceError("invalid", f"The limit is from 1 to {catalogue.LARGEST_LIMIT:,}.")
    return limit
