"""The page on which a user edits their draft of one note."""

from pathlib import PurePosixPath

from litestar import Response, Router, get
from litestar.params import FromPath
from msgspec import to_builtins

from reader_service.drafts.schemas import whole
from reader_service.drafts.service import DraftService
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.web.rendering import DIAGRAM_POLICY, Page, Renderer
from site_builder.pipeline.parsing import options_for


def editor_routes(drafts: DraftService, renderer: Renderer) -> Router:
    @get("/{path:path}", opt=Access.WRITE.rule, sync_to_thread=True)
    def editor_page(request: AnyRequest, path: FromPath[str]) -> Response[str]:
        visitor, language = visitor_of(request), renderer.language(request)
        with drafts.reading(visitor.user.id, scope_of(request)) as session:
            draft = whole(session.open(path.removeprefix("/")), session.originals)
            config = session.originals.config
        own_file, options = str(PurePosixPath(config.content, draft.path)), options_for(config)
        name, file = PurePosixPath(draft.path).stem, draft.source_path or own_file
        main = renderer.part(
            language,
            "editor/main",
            draft=to_builtins(draft),
            reading={"mkdocs": options.mkdocs is not None, "strictLineBreaks": options.strict_line_breaks},
            name=name,
            file=file,
            is_pointer=file != own_file,
            may_publish=visitor.may("publish"),
        )
        page = Page(renderer.words(language).editor_edit.format(name), main, policy=DIAGRAM_POLICY)
        return renderer.respond(request, page, layout="editor/layout")

    return Router("/workspace/edit", route_handlers=[editor_page])
