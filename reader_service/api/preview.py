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

_MOST_EXCERPTS = 50


class PreviewRequest(Struct, frozen=True):
    path: NotePath
    markdown: str
    user: Annotated[str | None, Meta(description="For a publisher: the id of a submitted draft's author.")] = None


class ExcerptsRequest(Struct, frozen=True):
    path: NotePath
    markdown: Annotated[str, Meta(description="The whole note.")]
    excerpts: Annotated[list[str], Meta(max_length=_MOST_EXCERPTS, description="Pieces of Markdown.")]


class ExcerptList(Struct):
    html: Annotated[list[str | None], Meta(description="Null for one that embeds itself or is past a limit.")]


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

    @post(
        "/excerpts",
        request_max_body_size=2 * note_body_bytes(limits),
        status_code=200,
        sync_to_thread=True,
        summary="Render pieces of Markdown as they would be in a note",
    )
    def excerpts(request: AnyRequest, data: JSONBody[ExcerptsRequest]) -> ExcerptList:
        user = visitor_of(request).user.id
        with drafts.reading(user, scope_of(request)) as session:
            uploads = session.uploads_of(user)
        return ExcerptList(previews.excerpts(scope_of(request), data.path, data.markdown, uploads, data.excerpts))

    rule = Access.WRITE.rule | refusing("not_found")
    return Router(API, route_handlers=[preview, excerpts], opt=rule, tags=["Drafts"])
