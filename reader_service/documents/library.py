"""The one way to read a published snapshot. Every method that gives content takes a scope, or a view made with one.

The pointer is read for every request, so a publish needs no restart.
"""

import threading
from collections.abc import Callable, Container, Hashable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from cachetools import LRUCache

from reader_service.allocator import return_freed_memory
from reader_service.documents.attachments import AttachmentReader
from reader_service.documents.deleted import DeletedNote, deleted_notes
from reader_service.documents.scope import EVERYTHING, Scope
from reader_service.documents.snapshots import NO_SUCH_SNAPSHOT, OPEN_SNAPSHOTS, Snapshots
from reader_service.documents.versions import Version, is_closed, versions
from reader_service.documents.view import View
from reader_service.documents.visible import VisibleDocuments
from reader_service.errors import ServiceError
from reader_service.waiting import WouldWait
from site_builder.environment import STORE_URL
from site_builder.progress import Progress
from site_builder.snapshot.publications import Published
from site_builder.snapshot.search.indexes import Indexes, NotQuick
from site_builder.snapshot.search.model import Hit
from site_builder.snapshot.search.operators import Query, with_operators
from site_builder.snapshot.search.text import tidy
from site_builder.workspace import Workspace

if TYPE_CHECKING:
    from reader_service.documents.meaning.search import MeaningSearch


_KINDS_OF_READER, _KINDS_OF_GUEST = 64, 8


class SnapshotIds(NamedTuple):
    """All come from one reading of the pointer."""

    wanted: str
    served: str
    newest: str
    edition: int = 0
    """Of the log, which `prune` changes too."""


class Library:
    def __init__(self, workspace: Workspace) -> None:
        self._snapshots, self._limits = Snapshots(workspace), workspace.config.limits
        self._attachments = AttachmentReader(self._snapshots.store)
        self._indexes = Indexes(workspace.state / "cache")
        self._guests_indexes = Indexes(workspace.state / "cache" / "guests", _KINDS_OF_GUEST)
        self._site = workspace.config.site
        self.meaning = _meaning_search(workspace)
        """It finds nothing until its model is loaded and `embed` has run."""
        self._is_on_disk = not workspace.environment.get(STORE_URL)
        self._visible_now = LRUCache[Hashable, VisibleDocuments](_KINDS_OF_READER)
        self._visible_before = LRUCache[Hashable, VisibleDocuments](OPEN_SNAPSHOTS)
        # After a switch, one request opens the new snapshot and the others wait for it.
        self._opening = threading.Lock()
        self._served: dict[Scope, tuple[SnapshotIds, View]] = {}
        self._published: tuple[str, str, int] | None = None
        self.after_switch: list[Callable[[], None]] = [
            self._snapshots.forget,
            self._visible_now.clear,
            self._visible_before.clear,
            self._guests_indexes.forget,
            self._served.clear,
            self._indexes.forget,
        ]
        """Called when another snapshot is served. Each clears a cache of the old one, which few will read again."""

    def published(self) -> Published:
        return self._snapshots.published()

    def count(self) -> int:
        """How many documents the served snapshot has, for monitoring. Raises if it cannot be read."""
        return len(self.view(EVERYTHING)._snapshot.documents)

    def view(self, scope: Scope, snapshot_id: str | None = None, *, history: bool = False) -> View:
        """Of that snapshot or, without an id, of the one that is served."""
        return self._view(scope, self._choose(snapshot_id), history=history, pinned=snapshot_id is not None)

    def served(self, scope: Scope, *, wait: bool = True) -> View:
        """As `view(scope)`. Without `wait`, raises WouldWait unless the store is local and the snapshot is open."""
        if not (wait or self._is_on_disk):
            raise WouldWait
        ids, last = self._choose(None), self._served.get(scope)
        if last and last[0] == ids:
            self._snapshots.store.require(ids.wanted)
            return last[1]
        if not wait:
            raise WouldWait
        view = self._view(scope, ids, history=False, pinned=False)
        self._served[scope] = ids, view
        return view

    def between(self, old: View, new: View) -> list[Callable[[], View]]:
        """Each opens a snapshot that was published after `old` and before `new`, oldest first."""
        published = self._snapshots.publications.current()
        ids = [entry.internal for entry in self._snapshots.log(published)] if published else []
        if old.snapshot_id not in ids or new.snapshot_id not in ids:
            return []
        between = ids[ids.index(old.snapshot_id) + 1 : ids.index(new.snapshot_id)]
        return [partial(self.view, new.scope, snapshot_id, history=True) for snapshot_id in between]

    def is_ahead(self, view: View) -> bool:
        """Whether readers were rolled back to a snapshot that was published before the view's."""
        published = self.published()
        places = {entry.internal: entry.number for entry in self._snapshots.log(published)} if published.held else {}
        return places.get(view.snapshot_id, 0) > places.get(published.internal, 0)

    def versions(self, scope: Scope, path: str) -> list[Version]:
        """Newest first."""
        return versions(self._snapshots, scope, path)

    def versions_in(self, view: View, path: str) -> list[Version]:
        """Up to the view's snapshot, which may no longer have the note. Raises if there are none."""
        if view.whole.find(path) or view.scope.is_guest:
            path = view.document(path).path
        view.require_member()
        if found := versions(self._snapshots, view.scope, path, until=view.snapshot_id):
            return found
        raise ServiceError("not_found", "No such document was published.")

    def is_closed(self, scope: Scope, path: str) -> bool:
        """Whether the last note at this path is hidden, as it is if it has moved into an area since."""
        return is_closed(self._snapshots, scope, path)

    def earlier_source(self, scope: Scope, path: str, digest: str) -> bytes | None:
        """Only a version of this path is found. Otherwise a hash would give access to every object in the store."""
        is_version = any(version.source_sha256 == digest for version in self.versions(scope, path))
        return self._snapshots.store.read(digest) if is_version else None

    def read_attachment(self, view: View, attachment_id: str, wanted: range | None = None) -> Iterator[bytes]:
        return self._attachments.read(view.attachment(attachment_id).sha256, wanted)

    def read_theme_file(self, view: View, path: str, wanted: range | None = None) -> Iterator[bytes]:
        return self._attachments.read(view.theme_file(path).sha256, wanted)

    def deleted(self, scope: Scope) -> list[DeletedNote]:
        return deleted_notes(self._snapshots, scope)

    def search(
        self, view: View, query: str, among: Container[str], limit: int, *, syntax: bool = False, wait: bool = True
    ) -> list[Hit]:
        """`among` holds the paths that may be found: the view's, or some of them.

        Without `wait`, raises WouldWait unless it is a short search by words in an index that is in memory.
        """
        self.check_query(query)
        if not query.strip():
            return []
        try:
            return self._search(view, query, among, limit, syntax=syntax, wait=wait)
        except NotQuick:
            raise WouldWait from None

    def _search(
        self, view: View, query: str, among: Container[str], limit: int, *, syntax: bool, wait: bool
    ) -> list[Hit]:
        if view.scope.is_guest:
            return self._guests_indexes.search(view.whole.for_own_index, query, among, limit, syntax=syntax, wait=wait)
        if self.meaning and not wait:
            raise WouldWait
        stored = self._snapshots.open(view.snapshot_id) if view.is_narrowed else view._snapshot
        corpus = view.whole.corpus
        by_words = partial(self._indexes.search, stored, query, among, syntax=syntax, corpus=corpus, wait=wait)
        words, conditions = with_operators(tidy(query)) if syntax else Query(query)
        # Whoever quotes or excludes a word is asking about the words themselves.
        if not (self.meaning and words) or not all(each.key for each in conditions):
            return by_words(limit)
        for each in conditions:
            among = {path for path, own in view.documents.items() if path in among and each.fits(path, own.tags)}
        return self.meaning.search(stored, words, among, limit, by_words)

    @property
    def search_version(self) -> int:
        """For a cache of results: those of one view change when vectors arrive."""
        return self.meaning.version if self.meaning else 0

    def embed(self, snapshot_id: str | None, before_embedding: Callable[[], None], progress: Progress) -> int:
        """Makes or reads the vectors that a snapshot lacks, for every scope. Gives the number of their documents."""
        assert self.meaning
        return self.meaning.embed(self.view(EVERYTHING, snapshot_id)._snapshot, before_embedding, progress)

    def check_query(self, query: str) -> None:
        if len(query) > (most := self._limits.query_characters):
            raise ServiceError("invalid", f"The query is over the limit of {most:,} characters. Shorten it.")

    def _choose(self, snapshot_id: str | None) -> SnapshotIds:
        published = self.published()
        wanted = published.internal if snapshot_id is None else snapshot_id
        if wanted != published.internal and all(entry.internal != wanted for entry in self._snapshots.log(published)):
            raise ServiceError("not_found", NO_SUCH_SNAPSHOT)
        return SnapshotIds(wanted, published.internal, published.newest.internal, published.edition)

    def _view(self, scope: Scope, ids: SnapshotIds, *, history: bool, pinned: bool) -> View:
        # Without this check, the cache would hide a lost snapshot until the next start.
        self._snapshots.store.require(ids.wanted)
        with self._opening:
            if self._published != (published := (ids.served, ids.newest, ids.edition)):
                self._published = published
                for clear in self.after_switch:
                    clear()
                return_freed_memory()
            areas = self._snapshots.areas(ids.wanted, ids.newest)
        if ids.wanted != ids.newest and areas.newest.areas and not scope.reads(areas.all):
            areas.newest.lineage.reach(ids.wanted)  # It can take long, and must hold up no other request.
        key = ids.wanted, ids.newest, scope.is_guest, tuple(scope.reads([area]) for area in areas.all)
        cache = self._visible_now if ids.wanted == ids.served else self._visible_before
        with self._opening:
            if (visible := cache.get(key)) is None:
                visible = cache[key] = VisibleDocuments.of(self._snapshots, scope, ids.wanted, ids.newest, self._site)
        return View(scope, visible, history, pinned, served=ids.wanted == ids.served)


def _meaning_search(workspace: Workspace) -> "MeaningSearch | None":
    if not workspace.config.search.model:
        return None
    from reader_service.documents.meaning.search import MeaningSearch  # Most workspaces have no model.

    return MeaningSearch(workspace)
