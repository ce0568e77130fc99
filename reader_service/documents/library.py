"""The published snapshots. It looks at the pointer for every request, so a publish needs no restart."""

import threading
from collections.abc import Callable, Container
from functools import lru_cache
from typing import NamedTuple

from reader_service.allocator import return_freed_memory
from reader_service.documents.sources import Sources
from reader_service.documents.view import Shelf, View
from reader_service.documents.withdrawal import still_shown, withdrawn_attachments
from reader_service.errors import ServiceError
from reader_service.waiting import WouldWait
from site_builder.snapshot.publications import Publication, Publications, Published
from site_builder.snapshot.search.indexes import Indexes
from site_builder.snapshot.search.model import Hit
from site_builder.snapshot.store import Store
from site_builder.source.config import Limits

_OPEN_SNAPSHOTS = 4


class Choice(NamedTuple):
    """The ids of three snapshots, as of one moment."""

    wanted: str
    served: str
    newest: str


class Library:
    def __init__(
        self, store: Store, publications: Publications, indexes: Indexes, limits: Limits, *, on_disk: bool = False
    ) -> None:
        """`on_disk` says that the store is on this machine, so that a look at its pointer is no wait."""
        self.store, self.publications, self._indexes, self._limits = store, publications, indexes, limits
        self.sources = Sources(store)
        self.open = lru_cache(_OPEN_SNAPSHOTS)(store.open)
        self._shelf = lru_cache(_OPEN_SNAPSHOTS)(self._make_shelf)
        self.log = lru_cache(2)(self._read_log)
        # After a switch, one request opens the new snapshot and the others wait for it.
        self._opening = threading.Lock()
        self._on_disk = on_disk
        self._served: tuple[Choice, View] | None = None
        self._published: tuple[str, str] | None = None
        self.after_switch: list[Callable[[], None]] = [self.open.cache_clear, self._shelf.cache_clear, indexes.forget]
        """Each frees what was kept of the snapshots before. Few read those again, and they are large."""

    def published(self) -> Published:
        if (published := self.publications.current()) is None:
            raise ServiceError("unavailable", "Nothing is published yet. An operator can run `pressmark sync`.")
        return published

    def view(self, snapshot_id: str | None = None, *, history: bool = False) -> View:
        """That snapshot or an error; without an id, the one that is served."""
        return self._view(self.choose(snapshot_id), history=history, pinned=snapshot_id is not None)

    def served(self, *, wait: bool = True) -> View:
        """`view()`. Without `wait`, only if that snapshot is open already."""
        if not (wait or self._on_disk):
            raise WouldWait
        choice, last = self.choose(None), self._served
        if last and last[0] == choice:
            self.store.require(choice.wanted)
            return last[1]
        if not wait:
            raise WouldWait
        view = self._view(choice, history=False, pinned=False)
        self._served = choice, view
        return view

    def choose(self, snapshot_id: str | None) -> Choice:
        published = self.published()
        wanted = published.internal if snapshot_id is None else snapshot_id
        if wanted != published.internal and all(entry.internal != wanted for entry in self.log(published)):
            raise ServiceError("not_found", "No such snapshot was published, or it has been pruned.")
        return Choice(wanted, published.internal, published.newest.internal)

    def search(self, view: View, query: str, among: Container[str], limit: int) -> list[Hit]:
        """`among` holds the paths that may be found: the view's, or some of them."""
        self.check_query(query)
        return self._indexes.search(view.snapshot, query, among, limit) if query.strip() else []

    def check_query(self, query: str) -> None:
        if len(query) > (most := self._limits.query_characters):
            raise ServiceError("invalid", f"The query is over the limit of {most:,} characters. Shorten it.")

    def _view(self, choice: Choice, *, history: bool, pinned: bool) -> View:
        self.store.require(choice.wanted)  # Or memory would hide its loss until the next start.
        with self._opening:
            if self._published != (published := (choice.served, choice.newest)):
                self._published, self._served = published, None
                for forget in self.after_switch:
                    forget()
                return_freed_memory()
            shelf = self._shelf(choice.wanted, choice.newest)
        return View(shelf, history, pinned, served=choice.wanted == choice.served)

    def _read_log(self, published: Published) -> tuple[Publication, ...]:
        return tuple(self.publications.log(published))

    def _make_shelf(self, snapshot_id: str, newest_id: str) -> Shelf:
        snapshot, newest = self.open(snapshot_id), self.open(newest_id)
        return Shelf(snapshot, still_shown(snapshot, newest), withdrawn_attachments(snapshot, newest))
