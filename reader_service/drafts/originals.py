"""The published sources that drafts begin from, and the paths that a scope may read and write."""

from collections.abc import Iterator

from reader_service.documents.library import Library
from reader_service.documents.moved import renamed_lately
from reader_service.documents.scope import Scope
from reader_service.drafts.model import Draft
from reader_service.drafts.paths import check_free, check_not_view, check_note_path
from reader_service.drafts.refusals import missing, require_writer
from reader_service.drafts.rules import is_decision_in_force
from reader_service.errors import ServiceError
from site_builder.snapshot.model import Document
from site_builder.source.config import Config


class Originals:
    """Made for one request. It reads the newest publication even after a rollback, as drafts are committed on that."""

    def __init__(self, library: Library, scope: Scope, config: Config) -> None:
        self._library, self.scope, self.config = library, scope, config
        self._view = library.view(scope, library.published().newest.internal, history=True)

    def document(self, path: str) -> Document | None:
        return self._view.documents.get(path)

    def require(self, path: str) -> Document:
        if (found := self.document(path)) is None:
            raise missing()
        return found

    def moved_to(self, path: str) -> str | None:
        """The path of the note that was at this one, if the scope may know of both."""
        if self.document(path) or not self.may_read(path):
            return None
        found = self._view.moved_to(path) or self.document(renamed_lately(self._library, path) or "")
        return found.path if found else None

    def former_paths(self, path: str) -> list[str]:
        return self._view.former_paths(path)

    def may_read(self, path: str) -> bool:
        """Whether or not a file is there."""
        return self._view.may_read(path) and not self._view.is_withdrawn(path)

    def may_write(self, path: str) -> bool:
        return self.may_read(path) and self._view.may_write(path)

    def require_readable(self, path: str) -> None:
        if not self.may_read(path):
            raise missing()

    def require_writable(self, *paths: str) -> None:
        for path in paths:
            self.require_readable(path)
            require_writer(self.scope.reader, self._view.areas_at(path), path)

    def shows(self, draft: Draft) -> bool:
        """A draft holds the text that it began from, so it is hidden with that note, even from its author."""
        began_from = draft.supersedes or (draft.path if draft.source_sha256 else None)
        return self.may_read(draft.path) and not (began_from and self._is_closed(began_from))

    def may_name(self, path: str) -> bool:
        """Whether a stored answer may still hold this path, which starts at the vault or at the workspace."""
        if not self._view.is_narrowed:
            return True
        names = {path, path.removeprefix(f"{self.config.content}/")}
        return not names.isdisjoint(self._view.whole.attachment_paths) or not any(map(self._is_closed, names))

    def _is_closed(self, path: str) -> bool:
        """Also if the note has moved into an area."""
        return not self.document(path) and (not self.may_read(path) or self._library.is_closed(self.scope, path))

    def sha256(self, path: str) -> str | None:
        found = self.document(path)
        return found.source_sha256 if found else None

    def source(self, path: str) -> bytes | None:
        found = self.document(path)
        return self._view.source(found) if found else None

    def version(self, path: str, digest: str) -> bytes | None:
        if digest == self.sha256(path):
            return self.source(path)
        return self._library.earlier_source(self.scope, path, digest)

    def source_in(self, snapshot_id: str, path: str) -> bytes:
        view = self._library.view(self.scope, snapshot_id, history=True)
        if path not in view.documents:
            raise missing()
        return view.source(view.documents[path])

    def unedited(self, user_id: str, path: str) -> Draft:
        """What a user who has no draft begins with. It is not stored, so its revision is 0."""
        data = self.source(path)
        return Draft(
            user_id=user_id, path=path, revision=0, data=data or b"", source_sha256=self.sha256(path), base=data
        )

    def is_decision_in_force(self, path: str) -> bool:
        found = self.document(path)
        return found is not None and is_decision_in_force(found.type, found.status)

    def paths(self) -> Iterator[str]:
        yield from self._view.documents
        yield from sorted(self._view.visible.attachment_paths)

    def check_included(self, path: str) -> None:
        # An exclusion binds its own manifest only: what the public manifest lists is still a document.
        if not self.document(path) and self._view.is_excluded(path):
            message = f'"{path}" is excluded by the internal manifest. Choose another path, or change its "exclude".'
            raise ServiceError("invalid", message, path=path)

    def check_writable(self, asked: str, leaving: str = "") -> str:
        """The path of a document, or one that a new note may take. `leaving` is a path that is given up for it."""
        check_not_view(asked)
        path = asked if self.document(asked) else check_note_path(asked, self.config)
        self.require_writable(path)
        if self.document(asked):
            return asked
        self.check_included(path)
        check_free(asked, self.paths(), allowed=leaving)
        return path

    def check_vacant(self, asked: str, leaving: str = "") -> str:
        path = self.check_writable(asked, leaving)
        if self.document(path):
            raise ServiceError("invalid", f'"{path}" exists already. Choose another path.', path=path)
        return path
