"""The page on which a user edits their draft of one note."""

from functools import lru_cache, partial
from pathlib import PurePosixPath
from urllib.parse import quote

from litestar import Response, Router, get
from litestar.params import FromPath
from msgspec import to_builtins

from reader_service.documents.library import Library
from reader_service.drafts.schemas import whole
from reader_service.drafts.service import DraftService
from reader_service.editing.vault_files import PublishedFiles
from reader_service.http.access import Access, AnyRequest, visitor_of
from reader_service.http.gate import scope_of
from reader_service.web.rendering import DIAGRAM_POLICY, Page, Renderer, redirect
from site_builder.snapshot.publications import Publication
from site_builder.source.config import Config
from site_builder.source.obsidian import strict_line_breaks

_EDIT = "/workspace/edit"


def _reading(config: Config, files: PublishedFiles, publication: Publication) -> dict[str, object]:
    """The settings that change what a text means. Obsidian's own is in the vault, which a replica does not have."""
    markdown = config.markdown
    is_strict = markdown.mkdocs if markdown.strict_line_breaks is None else markdown.strict_line_breaks
    if markdown.follows_obsidian and (vault := files.at(publication)):
        is_strict = strict_line_breaks(vault)
    return {"mkdocs": markdown.mkdocs, "without": markdown.without, "strictLineBreaks": is_strict}


def editor_routes(
    config: Config, files: PublishedFiles, library: Library, drafts: DraftService, renderer: Renderer
) -> Router:
    reading_at = lru_cache(1)(partial(_reading, config, files))

    @get("/{path:path}", opt=Access.WRITE.rule, sync_to_thread=True)
    def editor_page(request: AnyRequest, path: FromPath[str]) -> Response[str]:
        visitor, language = visitor_of(request), renderer.language(request)
        with drafts.reading(visitor.user.id, scope_of(request)) as session:
            draft = whole(session.open(path.removeprefix("/")), session.originals)
            former_paths = session.originals.former_paths(draft.path)
        if draft.moved_to and not draft.draft_revision:
            return redirect(f"{_EDIT}/{quote(draft.moved_to)}")
        own_file = str(PurePosixPath(config.content, draft.path))
        name, file = PurePosixPath(draft.path).stem, draft.source_path or own_file
        main = renderer.part(
            language,
            "editor/main",
            draft=to_builtins(draft),
            reading=reading_at(library.published().newest),
            name=name,
            former_paths=former_paths,
            file=file,
            is_pointer=file != own_file,
            may_publish=visitor.may("publish"),
        )
        page = Page(renderer.words(language).editor_edit.format(name), main, policy=DIAGRAM_POLICY)
        return renderer.respond(request, page, layout="editor/layout")

    return Router(_EDIT, route_handlers=[editor_page])
