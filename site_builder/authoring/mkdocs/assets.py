"""The files of docs_dir that the theme uses: pictures, style sheets and what those refer to."""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress

from site_builder.authoring.mkdocs.links import is_outside
from site_builder.authoring.mkdocs.project import Project
from site_builder.authoring.mkdocs.setting import Omission, Setting
from site_builder.diagnostics import Refused
from site_builder.media import extension, kind
from site_builder.source.encoding import decode
from site_builder.source.style_sheets import file_at, references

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
        path = "" if is_outside(text) else file_at(text)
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
        for url, path, line in references(sheet, self._text(sheet)):
            if path in self.usable:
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
