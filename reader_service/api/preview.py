"""The editor's preview of an unsaved note."""

from typing import Annotated

from litestar import Router, post
from litestar.params import JSONBody
from msgspec import Meta, Struct

from reader_service.api.parameters import note_body_bytes
from reader_service.documents.addresses import API
from reader_service.drafts import reviews
from reader_service.drafts.requests import NotePath
from reader_service.drafts.service import DraftService
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.http.openapi import refusing
from reader_service.preview.previews import Preview, Previews
from site_builder.source.config import Limits


class PreviewRequest(Struct, frozen=True):
    path: NotePath
    markdown: str
    user: Annotated[str | None, Meta(description="For a publisher: the id of a submitted draft's author.")] = None


def preview_routes(previews: Previews, drafts: DraftService, limits: Limits) -> Router:
    @post(
        "/preview",
        request_max_body_size=note_body_bytes(limits),
        status_code=200,
        sync_to_thread=True,
        summary="Render a note without saving it",
    )
    def preview(request: AnyRequest, data: JSONBody[PreviewRequest]) -> Preview:
        visitor = visitor_of(request)
        with drafts.reading(visitor.user.id, scope_of(request)) as session:
            if data.user in (None, visitor.user.id):
                uploads = session.uploads_of(visitor.user.id)
            else:
                uploads = reviews.named_uploads(session, reviews.visible_draft(session, visitor, data.path, data.user))
        return previews.render(scope_of(request), data.path, data.markdown, uploads)

    return Router(API, route_handlers=[preview], opt=Access.WRITE.rule | refusing("not_found"), tags=["Drafts"])
