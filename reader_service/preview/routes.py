from typing import Annotated

from litestar import Router, post
from litestar.params import JSONBody
from msgspec import Meta, Struct

from reader_service.documents.addresses import API
from reader_service.drafts import reviews, rows
from reader_service.drafts.attachment_files import is_named
from reader_service.drafts.desks import Desks
from reader_service.drafts.requests import NotePath
from reader_service.drafts.routes import note_body_bytes
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.preview.previews import Preview, Previews
from site_builder.source.config import Limits
from site_builder.source.encoding import decode


class PreviewRequest(Struct, frozen=True):
    path: NotePath
    markdown: str
    user: Annotated[str | None, Meta(description="For a publisher: the id of a submitted draft's author.")] = None


def preview_routes(previews: Previews, desks: Desks, limits: Limits) -> Router:
    @post(
        "/preview",
        request_max_body_size=note_body_bytes(limits),
        status_code=200,
        sync_to_thread=True,
        summary="Render a note without saving it",
    )
    def preview(request: AnyRequest, data: JSONBody[PreviewRequest]) -> Preview:
        visitor = visitor_of(request)
        with desks.reading(visitor.user.id) as desk:
            if data.user in (None, visitor.user.id):
                uploads = rows.uploads_of(desk.connection, visitor.user.id)
            else:
                draft = reviews.visible_draft(desk, visitor, data.path, data.user)
                text = decode(draft.data).text
                uploads = [u for u in rows.uploads_of(desk.connection, draft.user_id) if is_named(u.path, text)]
        return previews.render(data.path, data.markdown, uploads)

    return Router(API, route_handlers=[preview], opt=Access.WRITE.rule, tags=["Drafts"])
