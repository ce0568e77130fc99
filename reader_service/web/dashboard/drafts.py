"""A writer's drafts, and the deleted notes that they can restore."""

from litestar import Response, Router, get
from litestar.params import FromQuery

from reader_service.documents.library import Library
from reader_service.drafts.schemas import summary
from reader_service.drafts.service import DraftService
from reader_service.http.access import Access, AnyRequest, user_id_of
from reader_service.http.gate import scope_of
from reader_service.web.dashboard.sections import Sections


def draft_pages(library: Library, drafts: DraftService, sections: Sections) -> Router:
    @get("/drafts", sync_to_thread=True)
    def drafts_page(request: AnyRequest) -> Response[str]:
        with drafts.reading(user_id_of(request), scope_of(request)) as session:
            summaries = [summary(draft, session.originals) for draft in session.all()]
        return sections.show(request, "drafts", drafts=summaries)

    @get("/deleted", sync_to_thread=True)
    def deleted_page(request: AnyRequest, path: FromQuery[str] = "") -> Response[str]:
        if path:
            versions = library.versions(scope_of(request), path)
            return sections.show(request, "deleted", "deleted_versions", path=path, versions=versions)
        scope = scope_of(request)
        view = library.view(scope, library.published().newest.internal, history=True)
        notes = [note for note in library.deleted(scope) if not view.moved_to(note.path)]
        return sections.show(request, "deleted", notes=notes)

    return Router("/", route_handlers=[drafts_page, deleted_page], opt=Access.WRITE.rule)
