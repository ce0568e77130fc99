"""The files of docs_dir that the theme uses: pictures, style sheets and what those refer to."""

import posixpath
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from urllib.parse import unquote

import tinycss2

from site_builder.authoring.mkdocs.links import is_outside
from site_builder.authoring.mkdocs.project import Project, vault_path
from site_builder.authoring.mkdocs.setting import Omission, Setting
from site_builder.diagnostics import Refused
from site_builder.media import extension, kind
from site_builder.source.encoding import decode

_FOR_THE_HOST = ("CNAME", "robots.txt")
_OUTSIDE = "Pressmark loads nothing from another site. Save the file in the vault, and name it under [theme]."
_MISSING = "MkDocs does not publish it from docs_dir. If it is in custom_dir, move it and name it under [theme]."


class Assets:
    def __init__(self, project: Project, faulty: Set[str]) -> None:
        self._project, self._files = project, project.vault.files
        # A note must never be copied as a file, which would skip its vetoes and keep its comments.
        reals = {path: self._files.real(path) for path in project.published - faulty if kind(path) != "note"}
        self.usable = {path for path, real in reals.items() if real in reals}

    def named(self, entry: Setting) -> str:
        """The vault path of the file that a setting names. Empty, and left behind, if there is none."""
        text = (entry["path"] if isinstance(entry.value, dict) and "path" in entry.value else entry).text()
        path = "" if is_outside(text) else _file_at(text)
        if text and path not in self.usable:
            entry.leave(_OUTSIDE if is_outside(text) else _MISSING, text)
        return path if path in self.usable else ""

    def all_named(self, setting: Setting) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(self.named, setting.entries()))))

    def picture(self, setting: Setting) -> str:
        path = self.named(setting)
        if path and kind(path) != "image" and extension(path) != "ico":
            setting.leave("It is not a picture.", path)
            return ""
        return path

    def further_files(self, sheets: Sequence[str]) -> tuple[str, ...]:
        found = {name for name in _FOR_THE_HOST if name in self.usable} | set(sheets)
        ahead = list(sheets)
        while ahead:
            for path in self._used_by(ahead.pop()):
                if path not in found and extension(path) == "css":
                    ahead.append(path)
                found.add(path)
        return tuple(sorted(found.difference(sheets)))

    def _used_by(self, sheet: str) -> Iterator[str]:
        for url, line in _urls(self._text(sheet)):
            if not url or url.startswith(("#", "data:")):
                continue
            path = _file_at(posixpath.join(posixpath.dirname(sheet), url))
            if not is_outside(url) and path in self.usable:
                yield path
                continue
            reason = "It is on another site." if is_outside(url) else "MkDocs does not publish it from docs_dir."
            omission = Omission(self._files.workspace_path(sheet), line, f'url "{url}"', f"{reason} It is not copied.")
            self._project.settings.omissions.add(omission)

    def _text(self, sheet: str) -> str:
        path = self._files.tree_path(self._files.real(sheet) or sheet)
        with suppress(Refused):
            if self._files.tree.size(path) <= self._files.config.limits.note_bytes:
                return decode(self._files.tree.read(path)).text
        reason = "It is too large, or not UTF-8. Name the fonts and pictures that it uses in theme.files."
        self._project.settings.omissions.add(Omission(self._files.workspace_path(sheet), 1, "url", reason))
        return ""


def _file_at(url: str) -> str:
    return vault_path(unquote(url.partition("#")[0].partition("?")[0]))


def _urls(css: str) -> Iterator[tuple[str, int]]:
    """Those of `url()` and `@import`, each with its line."""
    ahead = [(tinycss2.parse_component_value_list(css, skip_comments=True), False)]
    while ahead:
        tokens, takes_string = ahead.pop()
        for token in tokens:
            if token.type == "url" or (token.type == "string" and takes_string):
                yield token.value.strip(), token.source_line
            elif token.type == "function":
                ahead.append((token.arguments, token.lower_name == "url"))
            elif token.type.endswith("block"):
                ahead.append((token.content, False))
            if token.type != "whitespace":
                takes_string = token.type == "at-keyword" and token.lower_value == "import"
