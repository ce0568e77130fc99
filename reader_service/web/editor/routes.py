"""The page on which a user edits their draft of one note."""

from functools import lru_cache, partial
from pathlib import PurePosixPath

from litestar import Response, Router, get
from litestar.params import FromPath
from msgspec import to_builtins

from reader_service.documents.library import Library
from reader_service.drafts.schemas import whole
from reader_service.drafts.service import DraftService
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.web.rendering import DIAGRAM_POLICY, Page, Renderer
from reader_service.working_copy.clone import find_copy
from site_builder.source.files import VaultFiles
from site_builder.source.obsidian import strict_line_breaks
from site_builder.source.scan import scan
from site_builder.workspace import Workspace


def _reading(workspace: Workspace, commit: str | None) -> dict[str, object]:
    """The settings that change what a text means. Obsidian's own is in the vault, which a replica does not have."""
    markdown = workspace.config.markdown
    is_strict = markdown.mkdocs if markdown.strict_line_breaks is None else markdown.strict_line_breaks
    if markdown.follows_obsidian and (copy := find_copy(workspace)):
        tree = scan(copy.workspace, commit, copy.repository.memory)
        is_strict = strict_line_breaks(VaultFiles(tree, workspace.config))
    return {"mkdocs": markdown.mkdocs, "without": markdown.without, "strictLineBreaks": is_strict}


def editor_routes(workspace: Workspace, library: Library, drafts: DraftService, renderer: Renderer) -> Router:
    reading_at = lru_cache(1)(partial(_reading, workspace))

    @get("/{path:path}", opt=Access.WRITE.rule, sync_to_thread=True)
    def editor_page(request: AnyRequest, path: FromPath[str]) -> Response[str]:
        visitor, language = visitor_of(request), renderer.language(request)
        with drafts.reading(visitor.user.id, scope_of(request)) as session:
            draft = whole(session.open(path.removeprefix("/")), session.originals)
        own_file = str(PurePosixPath(workspace.config.content, draft.path))
        name, file = PurePosixPath(draft.path).stem, draft.source_path or own_file
        main = renderer.part(
            language,
            "editor/main",
            draft=to_builtins(draft),
            reading=reading_at(library.published().newest.commit),
            name=name,
            file=file,
            is_pointer=file != own_file,
            may_publish=visitor.may("publish"),
        )
        page = Page(renderer.words(language).editor_edit.format(name), main, policy=DIAGRAM_POLICY)
        return renderer.respond(request, page, layout="editor/layout")

    return Router("/workspace/edit", route_handlers=[editor_page])
