"""Saving, reading and discarding drafts, and the drafts that delete, rename, restore or supersede a note."""

from typing import Annotated

from litestar import Router, delete, get, post, put
from litestar.params import JSONBody, QueryParameter

from reader_service.api.parameters import Path, note_body_bytes
from reader_service.documents.addresses import API
from reader_service.drafts import edits, reviews
from reader_service.drafts.comparison import compare
from reader_service.drafts.deletions import as_deletion, undeleted
from reader_service.drafts.requests import Delete, Rename, Restore, Save, Submit, Supersede
from reader_service.drafts.schemas import (
    DraftDifferences,
    Drafts,
    DraftSummary,
    WholeDraft,
    summary,
    whole,
)
from reader_service.drafts.service import DraftService
from reader_service.http.access import Access, AnyRequest, user_id_of, visitor_of
from reader_service.http.gate import scope_of
from reader_service.http.openapi import refusing
from site_builder.source.config import Limits

DRAFT_REFUSALS = refusing("not_found", "draft_conflict", "operation_reused")

AuthorId = Annotated[str | None, QueryParameter(description="For a publisher: the id of a submitted draft's author.")]
Revision = Annotated[int | None, QueryParameter(ge=0, description="Discard it only if it is still at this revision.")]
Deletes = Annotated[
    bool | None, QueryParameter(description="Compare your draft, if any, as if it deleted the note, or did not.")
]


def draft_routes(drafts: DraftService, limits: Limits) -> Router:
    body_bytes = note_body_bytes(limits)

    @put("/draft", request_max_body_size=body_bytes, sync_to_thread=True, summary="Save a draft")
    def save_draft(request: AnyRequest, data: JSONBody[Save]) -> DraftSummary:
        return drafts.once(user_id_of(request), scope_of(request), edits.save, data)

    @get("/draft", sync_to_thread=True, summary="Read a draft")
    def read_draft(request: AnyRequest, path: Path, user: AuthorId = None) -> WholeDraft:
        with drafts.reading(user_id_of(request), scope_of(request)) as session:
            return whole(reviews.visible_draft(session, visitor_of(request), path, user), session.originals)

    @delete("/draft", status_code=200, sync_to_thread=True, summary="Discard a draft")
    def discard_draft(request: AnyRequest, path: Path, draft_revision: Revision = None) -> WholeDraft:
        with drafts.writing(user_id_of(request), scope_of(request)) as session:
            return whole(session.discard(path, draft_revision), session.originals)

    @get("/draft/start", sync_to_thread=True, summary="Read a draft, or what a new one would begin with")
    def start_draft(request: AnyRequest, path: Path) -> WholeDraft:
        with drafts.reading(user_id_of(request), scope_of(request)) as session:
            return whole(session.open(path), session.originals)

    @get(
        "/draft/differences",
        opt=Access.WRITE_OR_PUBLISH.rule,
        sync_to_thread=True,
        summary="Compare a draft with its source",
    )
    def compare_draft(
        request: AnyRequest, path: Path, user: AuthorId = None, deletes: Deletes = None
    ) -> DraftDifferences:
        with drafts.reading(user_id_of(request), scope_of(request)) as session:
            if deletes is not None:
                originals, own = session.originals, undeleted(session.open(path))
                return compare(as_deletion(originals, own, originals.sha256(own.path)) if deletes else own, originals)
            return compare(reviews.visible_draft(session, visitor_of(request), path, user), session.originals)

    @get("/drafts", sync_to_thread=True, summary="List your drafts")
    def list_drafts(request: AnyRequest) -> Drafts:
        with drafts.reading(user_id_of(request), scope_of(request)) as session:
            return Drafts([summary(draft, session.originals) for draft in session.all()])

    @post("/draft/delete", status_code=200, sync_to_thread=True, summary="Draft the deletion of a note")
    def delete_note(request: AnyRequest, data: JSONBody[Delete]) -> DraftSummary:
        return drafts.once(user_id_of(request), scope_of(request), edits.delete, data)

    @post("/draft/rename", status_code=200, sync_to_thread=True, summary="Draft a new path for a note")
    def rename_note(request: AnyRequest, data: JSONBody[Rename]) -> DraftSummary:
        return drafts.once(user_id_of(request), scope_of(request), edits.rename, data)

    @post("/draft/restore", status_code=200, sync_to_thread=True, summary="Load an old version as a draft")
    def restore_note(request: AnyRequest, data: JSONBody[Restore]) -> DraftSummary:
        return drafts.once(user_id_of(request), scope_of(request), edits.restore, data)

    @post(
        "/draft/supersede",
        request_max_body_size=body_bytes,
        status_code=200,
        sync_to_thread=True,
        summary="Draft the successor of a decision",
    )
    def supersede_note(request: AnyRequest, data: JSONBody[Supersede]) -> DraftSummary:
        return drafts.once(user_id_of(request), scope_of(request), edits.supersede, data)

    @post("/draft/submit", status_code=200, sync_to_thread=True, summary="Submit a draft for review, or withdraw it")
    def submit_draft(request: AnyRequest, data: JSONBody[Submit]) -> DraftSummary:
        return drafts.once(user_id_of(request), scope_of(request), reviews.submit, data)

    reads = [read_draft, start_draft, compare_draft, list_drafts]
    writes = [save_draft, discard_draft, delete_note, rename_note, restore_note, supersede_note, submit_draft]
    return Router(API, route_handlers=[*reads, *writes], opt=Access.WRITE.rule | DRAFT_REFUSALS, tags=["Drafts"])
