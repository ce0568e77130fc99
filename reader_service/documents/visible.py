"""The documents and attachments of one snapshot that one scope may read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from reader_service.documents.scope import EVERYTHING, Scope
from reader_service.documents.withdrawal import Withdrawal
from site_builder.outputs.navigation import Navigation
from site_builder.snapshot.model import Attachment, Document, Snapshot
from site_builder.source.areas import Areas
from site_builder.source.names import fold


@dataclass(frozen=True)
class VisibleDocuments:
    """The library caches it across requests, so its lookup tables are built once."""

    _snapshot: Snapshot
    scope: Scope
    documents: Mapping[str, Document]
    """In navigation order."""
    withdrawn_attachments: frozenset[str]
    newest_areas: Areas
    identity: object = field(default_factory=object, init=False, compare=False)
    """Stands for this object in a cache key, without keeping it in memory."""

    @classmethod
    def of(cls, snapshot: Snapshot, newest: Snapshot, scope: Scope) -> "VisibleDocuments":
        takes = Withdrawal(newest, snapshot.documents, scope).takes_page
        documents = {path: d for path, d in snapshot.documents.items() if not takes(d)}
        attachments = filter(Withdrawal(newest, snapshot.attachments, EVERYTHING).takes, snapshot.attachments)
        return cls(snapshot, scope, documents, frozenset(attachments), Areas(newest.manifest.areas or ()))

    @cached_property
    def in_force(self) -> "VisibleDocuments":
        return replace(self, documents={path: d for path, d in self.documents.items() if not d.superseded})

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
    def places(self) -> dict[str, int]:
        """Where each document stands in the snapshot, counting the withdrawn."""
        return {path: place for place, path in enumerate(self._snapshot.documents)}

    @cached_property
    def navigation(self) -> Navigation:
        """It has only the labels and sections of these documents."""
        return Navigation(self._snapshot.manifest, self.documents)

    def find(self, path: str) -> Document | None:
        return self.documents.get(path) or self.by_folded_path.get(fold(path))
