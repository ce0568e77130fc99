"""A writer submits a draft; only then may a publisher see it, and publish or return it."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace
from sqlalchemy import ColumnElement, Connection, select, true

from reader_service.database.tables import drafts, users
from reader_service.drafts import rows
from reader_service.drafts.attachment_files import is_named
from reader_service.drafts.model import Draft, Review, Upload
from reader_service.drafts.originals import Originals
from reader_service.drafts.requests import Return, Submit
from reader_service.drafts.schemas import Author, Submission, summary
from reader_service.drafts.session import DraftSession
from reader_service.errors import ServiceError
from reader_service.identity.model import Visitor
from reader_service.operations.model import Operation
from reader_service.outbox import rows as outbox
from reader_service.outbox.events import Event, Kind, Page
from site_builder.source.encoding import decode


def submitted(session: DraftSession, condition: ColumnElement[bool] | None = None) -> list[Draft]:
    """Those that the session's user could publish, as far as areas go. Newest first."""
    found = rows.matching(
        session.connection, (drafts.c.review == "submitted") & (true() if condition is None else condition)
    )
    return [draft for draft in found if may_review(session.originals, draft)]


def may_review(originals: Originals, draft: Draft) -> bool:
    return originals.shows(draft) and all(map(originals.may_write, draft.paths))


def submit(session: DraftSession, request: Submit) -> Draft:
    draft = session.open_idle(request.path, request.draft_revision)
    if not draft.revision:
        raise ServiceError("not_found", f'You have no draft of "{draft.path}". Save one first.', path=draft.path)
    if not request.withdraw:
        session.originals.require_writable(*draft.paths)
        if draft.review != "submitted":
            _announce(session, "review", draft)
        return _mark(session, draft, "submitted", request.note)
    if draft.review == "returned":
        raise _too_late(draft.path, "returned", "has been returned already")
    return _mark(session, draft, "", "")


def send_back(session: DraftSession, request: Return) -> Draft:
    path = session.normal(request.path)
    session.originals.require_writable(path)
    draft = rows.find(session.connection, request.user, path)
    draft = draft if draft and may_review(session.originals, draft) else None
    if draft and draft.review == "returned":
        raise _too_late(path, "returned", "has been returned already")
    if draft is None or draft.review != "submitted":
        # A missing draft and an unsubmitted one get the same answer, so that private drafts stay private.
        raise _too_late(path, "gone", "has left the queue: it was published, or its author changed or withdrew it")
    if draft.publishing:
        raise _too_late(path, "publishing", "is being published")
    if draft.revision != request.draft_revision:
        raise _too_late(path, "changed", "has been changed and submitted again")
    _announce(session, "returned", draft)
    return _mark(session, draft, "returned", request.note)


def announce_published(connection: Connection, operation: Operation, published: Sequence[Draft]) -> None:
    """In the transaction that closes the drafts. Each author gets one event for all of theirs."""
    pages: dict[str, list[Page]] = {}
    for draft in published:
        page = Page(draft.path, "removed") if draft.deletes else Page(draft.renamed_to or draft.path)
        pages.setdefault(draft.user_id, []).append(page)
    for author_id, own in pages.items():
        if author_id != operation.user_id:
            outbox.record(connection, Event("published", tuple(own), operation.user_id, author_id, operation.id))


def queue(session: DraftSession) -> list[Submission]:
    """Oldest first."""
    waiting = submitted(session)
    authors = select(users.c.id, users.c.name).where(users.c.id.in_({draft.user_id for draft in waiting}))
    by_id = {row.id: Author(row.id, row.name) for row in session.connection.execute(authors)}
    return [Submission(**asdict(summary(d, session.originals)), author=by_id[d.user_id]) for d in reversed(waiting)]


def visible_draft(session: DraftSession, visitor: Visitor, path: str, author_id: str | None) -> Draft:
    if author_id in (None, session.user_id):
        return session.require(path)
    if not visitor.may("publish"):
        raise ServiceError("forbidden", "Only a publisher may see another user's draft.", grant="publish")
    of_path = submitted(session, drafts.c.path == session.checked(path))
    if found := next((draft for draft in of_path if draft.user_id == author_id), None):
        return found
    raise ServiceError("not_found", "This user has submitted no such draft.")


def named_uploads(session: DraftSession, draft: Draft) -> list[Upload]:
    """Those of its author's uploads that a reviewer may see."""
    text = decode(draft.data).text
    return [upload for upload in session.uploads_of(draft.user_id) if is_named(upload.path, text)]


def _announce(session: DraftSession, kind: Kind, draft: Draft) -> None:
    outbox.record(session.connection, Event(kind, (Page(draft.path),), session.user_id, draft.user_id))


def _mark(session: DraftSession, draft: Draft, review: Review, note: str) -> Draft:
    rows.annotate(session.connection, draft, review=review, review_note=note)
    return replace(draft, review=review, review_note=note)


def _too_late(path: str, state: str, what_happened: str) -> ServiceError:
    return ServiceError("draft_conflict", f'The draft of "{path}" {what_happened}.', path=path, state=state)
