"""Previews against the newest publication, which is what a draft will be published on top of."""

import posixpath
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from cachetools import LRUCache
from msgspec import Struct

from reader_service.documents.addresses import API, url_of
from reader_service.documents.library import Library
from reader_service.documents.schemas import TocEntry
from reader_service.documents.scope import Scope
from reader_service.documents.view import View
from reader_service.drafts.model import Upload
from reader_service.drafts.paths import check_note_path
from reader_service.drafts.refusals import missing
from reader_service.errors import ServiceError
from reader_service.publishing.permissions import Permissions
from reader_service.publishing.stored_paths import StoredPaths, stored_paths
from reader_service.working_copy.clone import find_copy
from site_builder.areas import Reader
from site_builder.diagnostics import Diagnostic, has_errors
from site_builder.neutral import Target, relink_html
from site_builder.outputs.panel import panel_html
from site_builder.pipeline.bodies import parse_body
from site_builder.pipeline.unsaved import UnsavedNotes
from site_builder.snapshot.publications import Publication
from site_builder.source.model import Vault
from site_builder.workspace import Workspace

_KEPT_TEXTS = 2000
_KEPT_SCOPES = 8


class Preview(Struct):
    html: str
    title: str
    toc: list[TocEntry]
    public: bool
    diagnostics: list[Diagnostic]
    panel: str
    """The HTML of the properties, which goes under the title. Empty if there are none."""
    starts_with_title: bool
    """The HTML has the title, as its first H1."""
    classes: list[str]
    """From `cssclasses`, for the element that holds the HTML."""


class _Source(NamedTuple):
    notes: UnsavedNotes
    permissions: Callable[[Reader | None], Permissions]


class _Setting(NamedTuple):
    """An unsaved note among what its writer may read."""

    path: str
    data: bytes
    view: View
    notes: UnsavedNotes
    uploads: frozenset[str]
    address: Callable[[Target], str]


class Previews:
    def __init__(self, library: Library, workspace: Workspace, vault_of: Callable[[Scope, Publication], Vault]) -> None:
        self._library, self._workspace, self._config, self._vault_of = library, workspace, workspace.config, vault_of
        self._sources: LRUCache[tuple[Publication, Scope | None], _Source] = LRUCache(_KEPT_SCOPES)
        self._parse_published = lru_cache(_KEPT_TEXTS)(parse_body)
        # After a publish, one request reads the vault and the others wait for it.
        self._reading = threading.Lock()

    def render(self, scope: Scope, path: str, markdown: str, uploads: Sequence[Upload]) -> Preview:
        path, data, view, notes, waiting, address = self._setting(scope, path, markdown, uploads)
        page = notes.compose(path, data, waiting)
        toc = [TocEntry(section.anchor, section.title, section.level) for section in page.sections]
        panel = panel_html(page.panel, address, self._config.site.language)
        html, problems = relink_html(page.html, address), list(page.diagnostics)
        if view.is_narrowed and has_errors(problems) and (document := view.whole.documents.get(path)):
            # What is published has no error, so these are of links to hidden notes, which block no edit.
            known = {found.message for found in notes.compose(path, view.source(document), frozenset()).diagnostics}
            problems = [found for found in problems if found.severity != "error" or found.message not in known]
        return Preview(html, page.title, toc, page.public, problems, panel, page.starts_with_title, list(page.classes))

    def excerpts(
        self, scope: Scope, path: str, markdown: str, uploads: Sequence[Upload], excerpts: Sequence[str]
    ) -> list[str | None]:
        if sum(len(excerpt.encode()) for excerpt in excerpts) > (limit := self._config.limits.note_bytes):
            raise ServiceError("too_large", f"The excerpts are over {limit:,} bytes ([limits] note_bytes). Send fewer.")
        path, data, _, notes, waiting, address = self._setting(scope, path, markdown, uploads)
        return [html and relink_html(html, address) for html in notes.excerpts(path, data, waiting, excerpts)]

    def _setting(self, scope: Scope, path: str, markdown: str, uploads: Sequence[Upload]) -> _Setting:
        path, data = check_note_path(path, self._config), markdown.encode()
        if len(data) > (limit := self._config.limits.note_bytes):
            raise ServiceError("too_large", f"The note is over {limit:,} bytes ([limits] note_bytes). Split it.")
        newest = self._library.published().newest
        view = replace(self._library.view(scope, newest.internal), pinned=False)
        if not view.may_read(path) or view.is_withdrawn(path):
            raise missing()
        source = self._source(scope, newest)
        may_use = source.permissions(scope.reader).may_use
        file = posixpath.normpath(posixpath.join(self._config.content, path))
        notes = source.notes.for_reader(scope.reader, view.whole.attachment_paths, partial(may_use, file))
        waiting = {upload.path: upload for upload in uploads}

        def address(target: Target) -> str:
            if target.kind != "attachment":
                return url_of(view, target)
            if upload := waiting.get(target.path):
                return f"{API}/upload?id={upload.sha256}{target.hash}"
            # Only history mode serves what none but superseded documents use.
            in_force = view.attachment_id(target.path) in view.visible.attachments
            return url_of(replace(view, history=not in_force), target)

        return _Setting(path, data, view, notes, frozenset(waiting), address)

    def _source(self, scope: Scope, publication: Publication) -> _Source:
        """A working copy's vault serves every scope. A replica's is made of what one scope reads."""
        key = publication, None if find_copy(self._workspace) else scope
        with self._reading:
            if key not in self._sources:
                if any(kept != publication for kept, _ in self._sources):
                    self._sources.clear()
                vault = self._vault_of(scope, publication)
                published = stored_paths(self._workspace, publication.internal) if vault.areas else StoredPaths([], [])
                permissions = lru_cache(_KEPT_SCOPES)(partial(Permissions, vault, published))
                self._sources[key] = _Source(UnsavedNotes(vault, (), self._parse_published), permissions)
            return self._sources[key]
