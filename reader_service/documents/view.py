"""One snapshot as a reader may see it. Everything in one answer comes from one View."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass

from reader_service.documents.scope import Scope
from reader_service.documents.visible import VisibleDocuments
from reader_service.errors import ServiceError
from site_builder.areas import Area
from site_builder.snapshot.model import Attachment, Document, Snapshot
from site_builder.snapshot.unlinking import unlink_html, unlink_markdown
from site_builder.source.globs import Exclusion
from site_builder.source.names import fold


@dataclass(frozen=True)
class View:
    scope: Scope
    whole: VisibleDocuments
    """Includes superseded documents, for links to them and to say why one is not shown."""
    history: bool
    pinned: bool
    """The request named the snapshot, so links stay in it."""
    served: bool
    """It is the snapshot that a request which names none gets."""

    @property
    def key(self) -> Hashable:
        """For caches: equal only for views that show the same."""
        return self.whole.identity, self.history, self.pinned, self.served

    @property
    def snapshot_id(self) -> str:
        return self._snapshot.id

    @property
    def revision(self) -> str | None:
        return self._snapshot.manifest.revision

    @property
    def working_draft(self) -> bool:
        return self._snapshot.manifest.working_draft

    @property
    def site_name(self) -> str:
        return self._snapshot.manifest.site.name

    @property
    def is_mkdocs(self) -> bool:
        return bool(self._snapshot.manifest.site.mkdocs)

    @property
    def visible(self) -> VisibleDocuments:
        return self.whole if self.history else self.whole.in_force

    @property
    def documents(self) -> Mapping[str, Document]:
        return self.visible.documents

    @property
    def is_narrowed(self) -> bool:
        """Whether the scope is shut out of anything."""
        return self.whole.is_narrow

    def areas_at(self, path: str) -> tuple[Area, ...]:
        """Those that bind this vault path, whether or not a note is there."""
        return self.whole._areas.at(path)

    def may_read(self, path: str) -> bool:
        """Whether a note at this vault path is, or would be, within the scope."""
        placements = self.whole._areas.placements(path) if self.is_narrowed else ()
        return all(self.scope.reads(areas, public=public) for areas, public in placements)

    def may_write(self, path: str) -> bool:
        """As far as areas go. Grants are the gate's matter."""
        return self.scope.writes(self.areas_at(path) if self.whole._areas else ())

    def among(self, paths: Iterable[str]) -> list[Document]:
        """Those of the paths that this view shows."""
        return [self.documents[path] for path in paths if path in self.documents]

    def document(self, path: str) -> Document:
        found = self.whole.find(path)
        if found is None and (moved := self.moved_to(path)):
            raise ServiceError("not_found", f'This document has moved to "{moved.path}".', moved_to=moved.path)
        if found is None:
            raise ServiceError("not_found", "This snapshot has no such document.")
        if found.superseded and not self.history:
            message = "This document is superseded. Add history=true to read it."
            titles = {path: self.whole.documents[path].title for path in self.successors(found)}
            raise ServiceError("not_found", message, superseded_by=list(titles), titles=titles)
        return found

    def successors(self, document: Document) -> list[str]:
        return [path for path in self._snapshot.successors(document) if path in self.whole.documents]

    def moved_to(self, path: str) -> Document | None:
        """Where a manifest's `redirects` lead from a path that has no document."""
        redirects, folded = self.whole.redirects, self.whole.by_folded_former_path
        moved = redirects.get(path) or folded.get(fold(path)) or folded.get(fold(f"{path}.md"))
        return self.whole.documents[moved] if moved else None

    def former_paths(self, path: str) -> list[str]:
        """Those that redirect to this one."""
        return [old for old, new in self.whole.redirects.items() if new == path]

    def successors_if_superseded(self, document: Document) -> list[str]:
        """A proposal may claim to supersede a document that is still in force."""
        return self.successors(document) if document.superseded else []

    def backlinks(self, document: Document) -> list[Document]:
        return self.among(self.whole.backlinks.get(document.path, ()))

    def attachments(self, document: Document) -> list[Attachment]:
        paths = (path for path in document.attachments if path not in self.whole.withdrawn_attachments)
        return [self._snapshot.attachments[path] for path in paths]

    def attachment(self, attachment_id: str) -> Attachment:
        if (found := self.visible.attachments.get(attachment_id)) is None:
            raise ServiceError("not_found", "This snapshot has no such attachment.")
        return found

    def theme_file(self, path: str) -> Attachment:
        if path not in self._snapshot.look.files or path in self.whole.withdrawn_attachments:
            raise ServiceError("not_found", "The theme has no such file.")
        return self._snapshot.attachments[path]

    def attachment_id(self, path: str) -> str:
        """For an attachment that a body names. If it is withdrawn, the id leads to a 404."""
        return self._snapshot.attachments[path].sha256

    def is_withdrawn(self, path: str) -> bool:
        """Whether the snapshot has this document but may not show it."""
        return path in self._snapshot.documents and path not in self.whole.documents

    def is_excluded(self, path: str) -> bool:
        """Whether `exclude` in this snapshot's internal manifest matches the path, which need not exist."""
        return Exclusion(self._snapshot.manifest.exclude, {path}).matches(path)

    def html(self, document: Document) -> str:
        """With links in their neutral form, as in `markdown`."""
        body = self._snapshot.html(self._own(document))
        return unlink_html(body, self._is_hidden) if self.is_narrowed else body

    def markdown(self, document: Document) -> str:
        return self.markdown_parts(document)(slice(None))

    def markdown_parts(self, document: Document) -> Callable[[slice], str]:
        """For the offsets that its sections have, which count the links that this view takes out."""
        body = self._snapshot.markdown(self._own(document))
        return lambda part: unlink_markdown(body[part], self._is_hidden) if self.is_narrowed else body[part]

    def reads_as(self, document: Document, other: "View", there: Document) -> bool:
        """Whether the two have the same Markdown. A link to a hidden note changes with that note's headings."""
        if document.markdown_sha256 == there.markdown_sha256:
            return True
        return (self.is_narrowed or other.is_narrowed) and self.markdown(document) == other.markdown(there)

    def source(self, document: Document) -> bytes:
        """The author's exact bytes."""
        self.require_member()
        return self._snapshot.read(self._own(document).source_sha256)

    def require_member(self) -> None:
        if self.scope.is_guest:
            raise ServiceError("forbidden", "A guest cannot read a document's source or its versions.", grant="read")

    def _is_hidden(self, path: str) -> bool:
        return path not in self._snapshot.documents

    @property
    def _snapshot(self) -> Snapshot:
        return self.whole._snapshot

    def _own(self, document: Document) -> Document:
        """Looked up again, so that a document taken from another view cannot be read through this one."""
        return self.whole.documents[document.path]
