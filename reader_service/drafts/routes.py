from typing import Annotated

from litestar import Router, delete, get, post, put
from litestar.params import JSONBody, QueryParameter

from reader_service.documents.addresses import API
from reader_service.drafts import edits, reviews
from reader_service.drafts.comparison import compare
from reader_service.drafts.desks import Desks
from reader_service.drafts.requests import Delete, Rename, Restore, Return, Save, Submit, Supersede
from reader_service.drafts.schemas import (
    DraftDifferences,
    Drafts,
    DraftSummary,
    Submissions,
    WholeDraft,
    summary,
    whole,
)
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.openapi import refusing
from site_builder.source.config import Limits

_LONGEST_ESCAPE = len(r"\u0001")
_OTHER_FIELDS_BYTES = 64 * 1024
_REFUSALS = refusing("not_found", "draft_conflict", "operation_reused")

Path = Annotated[str, QueryParameter(min_length=1, description="From the vault's root, with `.md`.")]
AuthorId = Annotated[str | None, QueryParameter(description="For a publisher: the id of a submitted draft's author.")]
Revision = Annotated[int | None, QueryParameter(ge=0, description="Discard it only if it is still at this revision.")]


def note_body_bytes(limits: Limits) -> int:
    """The most that a request which holds a note can need."""
    return limits.note_bytes * _LONGEST_ESCAPE + _OTHER_FIELDS_BYTES


def draft_routes(desks: Desks, limits: Limits) -> Router:
    body_bytes = note_body_bytes(limits)

    @put("/draft", request_max_body_size=body_bytes, sync_to_thread=True, summary="Save a draft")
    def save_draft(request: AnyRequest, data: JSONBody[Save]) -> DraftSummary:
        return desks.once(_user_id(request), edits.save, data)

    @get("/draft", sync_to_thread=True, summary="Read a draft")
    def read_draft(request: AnyRequest, path: Path, user: AuthorId = None) -> WholeDraft:
        with desks.reading(_user_id(request)) as desk:
            return whole(reviews.visible_draft(desk, visitor_of(request), path, user), desk.originals)

    @delete("/draft", status_code=200, sync_to_thread=True, summary="Discard a draft")
    def discard_draft(request: AnyRequest, path: Path, draft_revision: Revision = None) -> WholeDraft:
        with desks.writing(_user_id(request)) as desk:
            return whole(desk.discard(path, draft_revision), desk.originals)

    @get("/draft/start", sync_to_thread=True, summary="Read a draft, or what a new one would begin with")
    def start_draft(request: AnyRequest, path: Path) -> WholeDraft:
        with desks.reading(_user_id(request)) as desk:
            return whole(desk.open(path), desk.originals)

    @get(
        "/draft/differences",
        opt=Access.WRITE_OR_PUBLISH.rule,
        sync_to_thread=True,
        summary="Compare a draft with its source",
    )
    def compare_draft(request: AnyRequest, path: Path, user: AuthorId = None) -> DraftDifferences:
        with desks.reading(_user_id(request)) as desk:
            return compare(reviews.visible_draft(desk, visitor_of(request), path, user), desk.originals)

    @get("/drafts", sync_to_thread=True, summary="List your drafts")
    def list_drafts(request: AnyRequest) -> Drafts:
        with desks.reading(_user_id(request)) as desk:
            return Drafts([summary(draft, desk.originals) for draft in desk.all()])

    @post("/draft/delete", status_code=200, sync_to_thread=True, summary="Draft the deletion of a note")
    def delete_note(request: AnyRequest, data: JSONBody[Delete]) -> DraftSummary:
        return desks.once(_user_id(request), edits.delete, data)

    @post("/draft/rename", status_code=200, sync_to_thread=True, summary="Draft a new path for a note")
    def rename_note(request: AnyRequest, data: JSONBody[Rename]) -> DraftSummary:
        return desks.once(_user_id(request), edits.rename, data)

    @post("/draft/restore", status_code=200, sync_to_thread=True, summary="Load an old version as a draft")
    def restore_note(request: AnyRequest, data: JSONBody[Restore]) -> DraftSummary:
        return desks.once(_user_id(request), edits.restore, data)

    @post(
        "/draft/supersede",
        request_max_body_size=body_bytes,
        status_code=200,
        sync_to_thread=True,
        summary="Draft the successor of a decision",
    )
    def supersede_note(request: AnyRequest, data: JSONBody[Supersede]) -> DraftSummary:
        return desks.once(_user_id(request), edits.supersede, data)

    @post("/draft/submit", status_code=200, sync_to_thread=True, summary="Submit a draft for review, or withdraw it")
    def submit_draft(request: AnyRequest, data: JSONBody[Submit]) -> DraftSummary:
        return desks.once(_user_id(request), reviews.submit, data)

    reads = [read_draft, start_draft, compare_draft, list_drafts]
    writes = [save_draft, discard_draft, delete_note, rename_note, restore_note, supersede_note, submit_draft]
    return Router(API, route_handlers=[*reads, *writes], opt=Access.WRITE.rule | _REFUSALS, tags=["Drafts"])


def review_routes(desks: Desks) -> Router:
    @get("/reviews", sync_to_thread=True, summary="List the drafts that await review")
    def list_reviews(request: AnyRequest) -> Submissions:
        with desks.reading(_user_id(request)) as desk:
            return Submissions(reviews.queue(desk))

    @post("/reviews/return", status_code=200, sync_to_thread=True, summary="Return a draft to its author")
    def return_draft(request: AnyRequest, data: JSONBody[Return]) -> DraftSummary:
        return desks.once(_user_id(request), reviews.send_back, data)

    handlers = [list_reviews, return_draft]
    return Router(API, route_handlers=handlers, opt=Access.PUBLISH.rule | _REFUSALS, tags=["Reviews"])


def _user_id(request: AnyRequest) -> str:
    return visitor_of(request).user.id
