"""One snapshot as a reader may see it. Everything in one answer comes from one View."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from reader_service.errors import ServiceError
from site_builder.snapshot.model import Attachment, Document, Snapshot
from site_builder.source.names import fold


@dataclass(frozen=True)
class Shelf:
    """A snapshot's documents, less the withdrawn. It outlives the request, so what is worked out from it is kept."""

    snapshot: Snapshot
    documents: Mapping[str, Document]
    """In navigation order."""
    withdrawn_attachments: frozenset[str]
    identity: object = field(default_factory=object, init=False, compare=False)
    """Stands for this shelf in a key, without keeping it in memory."""

    @cached_property
    def in_force(self) -> "Shelf":
        return replace(self, documents={path: d for path, d in self.documents.items() if not d.superseded})

    @cached_property
    def attachments(self) -> dict[str, Attachment]:
        """Those that its documents use, by id, which is the hash of the bytes."""
        used = {path for document in self.documents.values() for path in document.attachments}
        used -= self.withdrawn_attachments
        return {a.sha256: a for a in self.snapshot.manifest.attachments if a.path in used}

    @cached_property
    def by_folded_path(self) -> dict[str, Document]:
        return {fold(path): document for path, document in self.documents.items()}

    @cached_property
    def places(self) -> dict[str, int]:
        """Where each document stands in the snapshot, counting the withdrawn."""
        return {path: place for place, path in enumerate(self.snapshot.documents)}

    def find(self, path: str) -> Document | None:
        return self.documents.get(path) or self.by_folded_path.get(fold(path))


@dataclass(frozen=True)
class View:
    whole: Shelf
    """Superseded documents too: for links to them, and to say why one is not shown."""
    history: bool
    pinned: bool
    """The request named the snapshot, so links stay in it."""
    served: bool
    """It is the snapshot that a request which names none gets."""

    @property
    def key(self) -> Hashable:
        """Equal for views that show the same."""
        return self.whole.identity, self.history, self.pinned, self.served

    @property
    def snapshot(self) -> Snapshot:
        return self.whole.snapshot

    @property
    def shelf(self) -> Shelf:
        return self.whole if self.history else self.whole.in_force

    @property
    def documents(self) -> Mapping[str, Document]:
        return self.shelf.documents

    def among(self, paths: Iterable[str]) -> list[Document]:
        """Those of the paths that this view shows."""
        return [self.documents[path] for path in paths if path in self.documents]

    def document(self, path: str) -> Document:
        found = self.whole.find(path)
        if found is None:
            raise ServiceError("not_found", "This snapshot has no such document.")
        if found.superseded and not self.history:
            message = "This document is superseded. Add history=true to read it."
            titles = {path: self.whole.documents[path].title for path in self.successors(found)}
            raise ServiceError("not_found", message, superseded_by=list(titles), titles=titles)
        return found

    def successors(self, document: Document) -> list[str]:
        """Either note may be the one that says so."""
        claiming = (d.path for d in self.whole.documents.values() if document.path in d.supersedes)
        named = (path for path in document.superseded_by if path in self.whole.documents)
        return list(dict.fromkeys([*named, *claiming]))

    def successors_if_superseded(self, document: Document) -> list[str]:
        """A proposal may claim to supersede a document that is still in force."""
        return self.successors(document) if document.superseded else []

    def backlinks(self, document: Document) -> list[Document]:
        return self.among(self.snapshot.backlinks.get(document.path, ()))

    def attachments(self, document: Document) -> list[Attachment]:
        paths = (path for path in document.attachments if path not in self.whole.withdrawn_attachments)
        return [self.snapshot.attachments[path] for path in paths]

    def attachment(self, attachment_id: str) -> Attachment:
        if (found := self.shelf.attachments.get(attachment_id)) is None:
            raise ServiceError("not_found", "This snapshot has no such attachment.")
        return found
