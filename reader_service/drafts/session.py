"""One user's drafts, inside one transaction. Those of hidden notes stay stored, but are not found."""

from dataclasses import dataclass

from msgspec import to_builtins
from msgspec.structs import replace
from sqlalchemy import Connection

from reader_service.database.tables import drafts
from reader_service.documents.scope import Scope
from reader_service.drafts import rows
from reader_service.drafts.model import Draft, Upload
from reader_service.drafts.originals import Originals
from reader_service.drafts.paths import check_not_view, check_note_path
from reader_service.drafts.refusals import missing
from reader_service.drafts.schemas import whole
from reader_service.errors import ServiceError


@dataclass(frozen=True)
class DraftSession:
    connection: Connection
    user_id: str
    originals: Originals

    @property
    def scope(self) -> Scope:
        return self.originals.scope

    def all(self) -> list[Draft]:
        return list(filter(self.originals.shows, rows.matching(self.connection, drafts.c.user_id == self.user_id)))

    def uploads_of(self, user_id: str) -> list[Upload]:
        return [found for found in rows.uploads_of(self.connection, user_id) if self.originals.may_read(found.path)]

    def find(self, path: str) -> Draft | None:
        """Raises for a draft that is hidden, so that no other is saved over it."""
        found = rows.find(self.connection, self.user_id, self.normal(path))
        if found and not self.originals.shows(found):
            raise missing()
        return found

    def normal(self, path: str) -> str:
        path = self.checked(path)
        self.originals.require_readable(path)
        return path

    def require(self, path: str) -> Draft:
        found = rows.find(self.connection, self.user_id, self.checked(path))
        if found is None or not self.originals.shows(found):
            raise ServiceError("not_found", "You have no such draft.")
        return found

    def open(self, path: str) -> Draft:
        """The user's draft, or the one that they would begin with."""
        stored = self.find(path)
        # A draft stays open whatever else has become of its path, so that its author can go on saving.
        if stored and stored.path == path:
            return stored
        # An editor may still be open at a former path, though no new note could take it, as after a change of case.
        checked = self.checked(path) if self.originals.moved_to(path) else self.originals.check_writable(path)
        return stored or self.originals.unedited(self.user_id, checked)

    def open_at(self, path: str, revision: int) -> Draft:
        draft = self.open(path)
        if draft.revision == revision:
            return draft
        if draft.revision:
            message = f'Your draft of "{path}" is at revision {draft.revision}, not {revision}. Compare the two.'
            raise self._conflict(message, draft)
        message = f'Your draft of "{path}" has been published or discarded. To begin another, send draft_revision 0.'
        details: dict[str, object] = {"path": draft.path, "draft_revision": 0, "markdown": None}
        if moved_to := self.originals.moved_to(draft.path):
            message = f'"{path}" has been renamed to "{moved_to}". Read your draft there.'
            details["moved_to"] = moved_to
        raise ServiceError("draft_conflict", message, **details)

    def open_idle(self, path: str, revision: int) -> Draft:
        """As `open_at`, but refuses during a publish. Only the text may be changed then."""
        draft = self.open_at(path, revision)
        if draft.publishing:
            raise self._conflict(f'Your draft of "{path}" is being published. Wait for that to end.', draft)
        return draft

    def store(self, draft: Draft) -> Draft:
        """Changing a submitted draft takes it out of the review queue. A returned one keeps the publisher's note."""
        self.originals.require_writable(draft.path)
        if not (draft.revision or draft.source_sha256):
            self.originals.check_writable(draft.path)
        if draft.review == "submitted":
            draft = replace(draft, review="", review_note="")
        return rows.save(self.connection, draft)

    def follow(self, draft: Draft, path: str) -> Draft:
        """Takes a draft that stayed behind to where its note is now."""
        self.originals.require_writable(path)
        if self.find(path):
            raise ServiceError("invalid", f'You have a draft of "{path}". Publish or discard it first.', path=path)
        renamed_to = None if draft.renamed_to == path else draft.renamed_to
        return rows.supplant(self.connection, draft, replace(draft, path=path, renamed_to=renamed_to))

    def discard(self, path: str, revision: int | None) -> Draft:
        stored = self.require(path)
        rows.close(self.connection, self.open_idle(stored.path, stored.revision if revision is None else revision))
        return stored

    def checked(self, path: str) -> str:
        """A document's path needs no check: a vault can hold names that the web would not create."""
        check_not_view(path)
        return path if self.originals.document(path) else check_note_path(path, self.originals.config)

    def _conflict(self, message: str, stored: Draft) -> ServiceError:
        return ServiceError("draft_conflict", message, **to_builtins(whole(stored, self.originals)))
