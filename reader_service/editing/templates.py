"""The notes that a new page can start from.

They are in a folder that is never published, so they are in no snapshot and are read from the commit.
"""

import posixpath
from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.documents.view import View
from reader_service.drafts.paths import check_note_path
from reader_service.drafts.refusals import missing
from reader_service.editing.placeholders import Formats, fill
from reader_service.editing.vault_files import PublishedFiles
from reader_service.errors import ServiceError
from site_builder.areas import may_flow
from site_builder.diagnostics import Refused
from site_builder.media import kind
from site_builder.source.config import Config
from site_builder.source.encoding import decode
from site_builder.source.files import VaultFiles
from site_builder.source.names import fold, is_within
from site_builder.source.obsidian import parse_settings, read_settings

_SETTINGS_FILE = ".obsidian/templates.json"
_SETTINGS_BYTES = 64 * 1024
_FOLDER = "templates"
_MOST = 500


class Template(Struct):
    path: str
    name: Annotated[str, Meta(description="Its path within the folder of templates, without `.md`.")]


class Templates:
    def __init__(self, library: Library, files: PublishedFiles, config: Config) -> None:
        self._library, self._files, self._config = library, files, config

    def offered(self, scope: Scope) -> list[Template]:
        return self._offered(*self._newest(scope))

    def filled(self, scope: Scope, template: str, path: str, now: datetime) -> str:
        """The text that a new note at `path` starts with."""
        path, (view, files) = check_note_path(path, self._config), self._newest(scope)
        if not view.may_read(path) or all(each.path != template for each in self._offered(view, files)):
            raise missing()
        if not may_flow(view.areas_at(template), view.areas_at(path)) and view.areas_at(template):
            message = "Some who would read this page may not read the template. Choose another template or folder."
            raise ServiceError("forbidden", message, state="template")
        settings = _settings(files)
        formats = Formats(settings.get("dateFormat", ""), settings.get("timeFormat", ""), self._config.site.language)
        text = fill(self._text(view, files, template), posixpath.basename(path)[: -len(".md")], now, formats)
        self._check_size(len(text.encode()))
        return text

    def _newest(self, scope: Scope) -> tuple[View, VaultFiles | None]:
        newest = self._library.published().newest
        return self._library.view(scope, newest.internal), self._files.at(newest)

    def _offered(self, view: View, files: VaultFiles | None) -> list[Template]:
        folders = [folder for folder in (_settings(files).get("folder", "").strip("/"), _FOLDER) if folder]
        found = []
        for path in files.paths if files else view.documents:
            folder = next((folder for folder in folders if is_within(fold(path), fold(folder))), None)
            if folder and kind(path) == "note" and (path in view.documents or self._is_open(view, files, path)):
                found.append(Template(path, path.split("/", folder.count("/") + 1)[-1][: -len(".md")]))
        return sorted(found, key=lambda template: fold(template.name))[:_MOST]

    def _is_open(self, view: View, files: VaultFiles | None, path: str) -> bool:
        """Outside `skip_folders`, a note that is no document was held back. A symbolic link could lead anywhere."""
        is_skipped = fold(path.partition("/")[0]) in map(fold, self._config.skip_folders)
        is_file = files is not None and files.tree.is_file(files.tree_path(path))
        return is_skipped and is_file and view.may_read(path) and not view.is_excluded(path)

    def _text(self, view: View, files: VaultFiles | None, path: str) -> str:
        try:
            if files is None or path in view.documents:
                return decode(view.source(view.documents[path])).text
            self._check_size(files.tree.size(files.tree_path(path)))
            return decode(files.tree.read(files.tree_path(path))).text
        except Refused:
            message = "This template cannot be read. Save it as UTF-8, or choose another."
            raise ServiceError("invalid", message) from None

    def _check_size(self, size: int) -> None:
        if size > (limit := self._config.limits.note_bytes):
            raise ServiceError("too_large", f"The template is over {limit:,} bytes ([limits] note_bytes). Shorten it.")


def _settings(files: VaultFiles | None) -> dict[str, str]:
    values = parse_settings(read_settings(files, _SETTINGS_FILE, _SETTINGS_BYTES)) if files else None
    return {key: value for key, value in (values or {}).items() if isinstance(value, str)}
