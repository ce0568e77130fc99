"""The pages of one's own work. Each is a list that a script fetches again, as a `part`, after a change."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Annotated

import anyio
from litestar import Response, Router, get
from litestar.params import FromQuery, QueryParameter
from markupsafe import Markup

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.documents.versions import versions
from reader_service.drafts import reviews
from reader_service.drafts.comparison import compare
from reader_service.drafts.desks import Desks
from reader_service.drafts.schemas import summary
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.identity.tokens import Tokens
from reader_service.preview.previews import Previews
from reader_service.publishing import audit
from reader_service.publishing.local_web import list_changes
from reader_service.publishing.publish import is_held
from reader_service.publishing.recovery import find_copy
from reader_service.publishing.routes import Cursor
from reader_service.publishing.sync_status import read_status
from reader_service.publishing.worker import require_copy
from reader_service.web.desk_attention import Attention, attention
from reader_service.web.desk_deleted import deleted_notes
from reader_service.web.rendering import DIAGRAM_POLICY, Page, Renderer, html_response
from site_builder.source.encoding import decode
from site_builder.workspace import Workspace

_AUDIT_ENTRIES = 50

Required = Annotated[str, QueryParameter(min_length=1)]


@dataclass(frozen=True)
class _Sections:
    renderer: Renderer

    def page(self, request: AnyRequest, section: str, template: str = "", **context: object) -> Page:
        language = self.renderer.language(request)
        main = self.renderer.part(language, f"desk/{template or section}", visitor=visitor_of(request), **context)
        return Page(getattr(self.renderer.words(language), f"desk_{section}"), main)

    def respond(self, request: AnyRequest, section: str, page: Page) -> Response[str]:
        if "part" in request.query_params:
            return html_response(page.main)
        return self.renderer.respond(request, page, layout="desk/layout", section=section)

    def show(self, request: AnyRequest, section: str, template: str = "", **context: object) -> Response[str]:
        return self.respond(request, section, self.page(request, section, template, **context))


def desk_routes(
    workspace: Workspace, database: Database, library: Library, desks: Desks, previews: Previews, renderer: Renderer
) -> Router:
    sections = _Sections(renderer)
    routers = [
        _writer_pages(library, desks, sections),
        _review_pages(desks, previews, sections),
        _token_page(Tokens(database), sections),
        _status_pages(workspace, database, sections),
    ]
    return Router("/workspace", route_handlers=routers)


def _writer_pages(library: Library, desks: Desks, sections: _Sections) -> Router:
    @get("/drafts", sync_to_thread=True)
    def drafts_page(request: AnyRequest) -> Response[str]:
        with desks.reading(visitor_of(request).user.id) as desk:
            drafts = [summary(draft, desk.originals) for draft in desk.all()]
        return sections.show(request, "drafts", drafts=drafts)

    @get("/deleted", sync_to_thread=True)
    def deleted_page(request: AnyRequest, path: FromQuery[str] = "") -> Response[str]:
        if path:
            return sections.show(request, "deleted", "deleted_versions", path=path, versions=versions(library, path))
        return sections.show(request, "deleted", notes=deleted_notes(library))

    return Router("/", route_handlers=[drafts_page, deleted_page], opt=Access.WRITE.rule)


def _review_pages(desks: Desks, previews: Previews, sections: _Sections) -> Router:
    @get("/", sync_to_thread=True)
    def queue_page(request: AnyRequest) -> Response[str]:
        with desks.reading(visitor_of(request).user.id) as desk:
            queue = reviews.queue(desk)
        return sections.show(request, "reviews", queue=queue)

    @get("/draft", sync_to_thread=True)
    def review_page(request: AnyRequest, path: Required, user: Required) -> Response[str]:
        visitor = visitor_of(request)
        with desks.reading(visitor.user.id) as desk:
            item = next((item for item in reviews.queue(desk) if (item.path, item.author.id) == (path, user)), None)
            if item is None:
                return sections.show(request, "reviews", "review_gone")
            draft = reviews.visible_draft(desk, visitor, path, user)
            hunks, uploads = compare(draft, desk.originals).hunks, reviews.named_uploads(desk, draft)
        preview = previews.render(path, decode(draft.data).text, uploads)
        body = Markup(preview.html)
        page = sections.page(request, "reviews", "review", draft=item, hunks=hunks, preview=preview, body=body)
        return sections.respond(request, "reviews", replace(page, policy=DIAGRAM_POLICY))

    return Router("/reviews", route_handlers=[queue_page, review_page], opt=Access.PUBLISH.rule)


def _token_page(tokens: Tokens, sections: _Sections) -> Router:
    @get("/", sync_to_thread=True)
    def tokens_page(request: AnyRequest) -> Response[str]:
        return sections.show(request, "tokens", tokens=tokens.all(visitor_of(request).user))

    return Router("/tokens", route_handlers=[tokens_page], opt=Access.SIGNED_IN.rule)


def _status_pages(workspace: Workspace, database: Database, sections: _Sections) -> Router:
    # Listing waits for the workspace lock, and must not use up the threads that serve readers.
    listing = anyio.Semaphore(1)

    @get("/attention", opt=Access.WRITE_OR_PUBLISH.rule, sync_to_thread=True)
    def what_awaits(request: AnyRequest) -> Attention:
        return attention(workspace, database, visitor_of(request))

    @get("/working-copy")
    async def working_copy_page(request: AnyRequest, part: FromQuery[bool] = False) -> Response[str]:
        """Listing takes a build, so the page comes first and then asks for its list."""
        if not part:
            return sections.show(request, "working_copy", "loading")
        async with listing:
            return await anyio.to_thread.run_sync(
                lambda: sections.show(request, "working_copy", changes=list_changes(workspace, database))
            )

    @get("/sync", sync_to_thread=True)
    def sync_page(request: AnyRequest) -> Response[str]:
        require_copy(find_copy(workspace))
        status, held = read_status(workspace), is_held(workspace)
        finished, succeeded = _moment(status.finished_at), _moment(status.succeeded_at)
        return sections.show(request, "sync", status=status, held=held, finished_at=finished, succeeded_at=succeeded)

    @get("/audit", sync_to_thread=True)
    def audit_page(request: AnyRequest, cursor: Cursor = None) -> Response[str]:
        with database.read() as connection:
            trail = audit.page(connection, cursor, _AUDIT_ENTRIES)
        return sections.show(request, "audit", trail=trail, cursor=cursor)

    handlers = [what_awaits, working_copy_page, sync_page, audit_page]
    return Router("/", route_handlers=handlers, opt=Access.PUBLISH.rule)


def _moment(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)
