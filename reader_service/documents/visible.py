"""The documents and attachments of one snapshot that one scope may read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from reader_service.documents.areas import SnapshotAreas
from reader_service.documents.guests import for_guests
from reader_service.documents.narrowing import narrowed
from reader_service.documents.permissions import Permissions
from reader_service.documents.reuse import Reuse
from reader_service.documents.scope import Scope
from reader_service.documents.snapshots import Snapshots
from reader_service.documents.withdrawal import Withdrawal
from site_builder.outputs.navigation import Navigation
from site_builder.snapshot.model import Attachment, Document, Snapshot
from site_builder.source.config import Site
from site_builder.source.names import fold


@dataclass(frozen=True)
class VisibleDocuments:
    """The library keeps one for all scopes that read the same, so its lookup tables are built once."""

    _snapshot: Snapshot
    """Without the hidden documents, but with the withdrawn."""
    _areas: SnapshotAreas
    _reuse: Reuse
    is_narrow: bool
    """Some area is closed to the scope."""
    documents: Mapping[str, Document]
    """In navigation order."""
    withdrawn_attachments: frozenset[str]
    redirects: Mapping[str, str]
    """Those that the scope may know both ends of."""
    identity: object = field(default_factory=object, init=False, compare=False)
    """Stands for this object in a cache key, without keeping it in memory."""

    @classmethod
    def of(cls, snapshots: Snapshots, scope: Scope, snapshot_id: str, newest_id: str, site: Site) -> "VisibleDocuments":
        snapshot, areas = snapshots.open(snapshot_id), snapshots.areas(snapshot_id, newest_id)
        permissions, newest = Permissions(scope, areas), areas.newest.snapshot
        withdrawal = Withdrawal(newest, snapshot.documents)
        if permissions.is_narrow:
            readable: Iterable[Document] = [d for path, d in snapshot.documents.items() if not permissions.hides(path)]
            if scope.is_guest:
                snapshot = for_guests(snapshot, snapshots.public_beside(snapshot_id), readable, site)
                readable = snapshot.manifest.documents
            snapshot = narrowed(snapshot, readable)
        documents, attachments = snapshot.documents, frozenset[str]()
        if permissions.is_narrow or newest.manifest.exclude:
            shown = (d for d in documents.values() if not (withdrawal.takes_page(d) or permissions.shows_hidden(d)))
            documents = {d.path: d for d in shown}
            attachments = frozenset(filter(Withdrawal(newest, snapshot.attachments).takes, snapshot.attachments))
        redirects = {
            old: new
            for old, new in (snapshot.manifest.redirects or {}).items()
            if not permissions.is_narrow or all(scope.reads(place.areas) for place in areas.placements(old))
        }
        if scope.is_guest:
            redirects |= snapshots.public_beside(snapshot_id).manifest.redirects or {}
        redirects = {old: new for old, new in redirects.items() if new in documents}
        return cls(snapshot, areas, snapshots.reuse, permissions.is_narrow, documents, attachments, redirects)

    @cached_property
    def paths(self) -> frozenset[str]:
        """Of its documents. Search remembers by this what it has worked out for them."""
        return frozenset(self.documents)

    @cached_property
    def corpus(self) -> frozenset[str] | None:
        """The paths that ranking may count, where there are areas."""
        return frozenset(self._snapshot.documents) if self._areas else None

    @cached_property
    def for_own_index(self) -> Snapshot:
        """Under an id of its own, since its documents are not those of the stored snapshot."""
        return Snapshot.of(self._snapshot.manifest, self._snapshot.read)

    @cached_property
    def in_force(self) -> "VisibleDocuments":
        if not (superseded := self._reuse.superseded(self._snapshot)):
            return replace(self)
        documents = dict(self.documents)
        for path in superseded:
            documents.pop(path, None)
        return replace(self, documents=documents)

    @property
    def has_superseded(self) -> bool:
        return len(self.in_force.documents) < len(self.documents)

    @property
    def has_links(self) -> bool:
        return any(document.links for document in self.documents.values())

    @cached_property
    def attachment_paths(self) -> frozenset[str]:
        """Of those that its documents use."""
        used = frozenset(path for document in self.documents.values() for path in document.attachments)
        return used - self.withdrawn_attachments

    @cached_property
    def attachments(self) -> dict[str, Attachment]:
        """The same, by id, which is the hash of the bytes."""
        return {a.sha256: a for a in self._snapshot.manifest.attachments if a.path in self.attachment_paths}

    @cached_property
    def by_folded_path(self) -> dict[str, Document]:
        return {fold(path): document for path, document in self.documents.items()}

    @cached_property
    def by_folded_former_path(self) -> dict[str, str]:
        return {fold(old): new for old, new in self.redirects.items()}

    @cached_property
    def places(self) -> dict[str, int]:
        """Where each document stands in the snapshot, counting the withdrawn."""
        return {path: place for place, path in enumerate(self._snapshot.documents)}

    @cached_property
    def navigation(self) -> Navigation:
        """It has only the labels and sections of these documents."""
        return self._reuse.navigation(self._snapshot.manifest, self.documents)

    @cached_property
    def backlinks(self) -> Mapping[str, Sequence[str]]:
        """From withdrawn and superseded documents too."""
        return self._reuse.backlinks(self._snapshot)

    def find(self, path: str) -> Document | None:
        return self.documents.get(path) or self.by_folded_path.get(fold(path))
