"""The queue of submitted drafts, for publishers."""

from litestar import Router, get, post
from litestar.params import JSONBody

from reader_service.api.drafts import DRAFT_REFUSALS
from reader_service.documents.addresses import API
from reader_service.drafts import reviews
from reader_service.drafts.requests import Return
from reader_service.drafts.schemas import (
    DraftSummary,
    Submissions,
)
from reader_service.drafts.service import DraftService
from reader_service.http.access import Access, AnyRequest, user_id_of
from reader_service.http.gate import scope_of


def review_routes(drafts: DraftService) -> Router:
    @get("/reviews", sync_to_thread=True, summary="List the drafts that await review")
    def list_reviews(request: AnyRequest) -> Submissions:
        with drafts.reading(user_id_of(request), scope_of(request)) as session:
            return Submissions(reviews.queue(session))

    @post("/reviews/return", status_code=200, sync_to_thread=True, summary="Return a draft to its author")
    def return_draft(request: AnyRequest, data: JSONBody[Return]) -> DraftSummary:
        return drafts.once(user_id_of(request), scope_of(request), reviews.send_back, data)

    handlers = [list_reviews, return_draft]
    return Router(API, route_handlers=handlers, opt=Access.PUBLISH.rule | DRAFT_REFUSALS, tags=["Reviews"])
