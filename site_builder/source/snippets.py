"""Loads the files that notes name as snippets, and no file that the note's audience may not see.

A public note gets only public files, in the internal snapshot too, since it is parsed once for both.
"""

import posixpath
import re
from collections import deque
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from site_builder.areas import Area, may_flow
from site_builder.diagnostics import Diagnostic, Refused, Severity
from site_builder.forms import Snippet
from site_builder.media import is_view, kind
from site_builder.snippet_syntax import MOST_IN_A_NOTE, SCISSORS, directives, target_of
from site_builder.source.access import AccessFile
from site_builder.source.config import CONFIG_FILE
from site_builder.source.config_lines import ConfigLines
from site_builder.source.encoding import decode
from site_builder.source.files import VaultFiles
from site_builder.source.frontmatter import read_note
from site_builder.source.listing import Listing
from site_builder.source.model import Audience, Note, TextFile
from site_builder.source.notes import ReadNotes
from site_builder.source.properties import veto
from site_builder.source.selection import READS

_CONTAINER_MARKS = re.compile(r"(?:[ \t>]|(?:[-+*:]|[0-9]{1,9}[.)])[ \t])*+")


class Snippets:
    def __init__(
        self, files: VaultFiles, listings: Mapping[Audience, Listing], read: ReadNotes, access: AccessFile
    ) -> None:
        self._files, self._listings, self._settings, self._access = files, listings, files.config.markdown, access
        self._notes, self._vetoes = read.notes, read.vetoes
        self._found: dict[tuple[Audience, str], tuple[Snippet, list[str]] | None] = {}

    def in_note(self, note: Note) -> Note:
        if ("internal", note.path) in self._vetoes:
            return note
        audience: Audience = "public" if self._has_note("public", note.path) else "internal"
        areas = self._access.of(note, self._files)
        pointed = note.pointed and self.in_text(note.pointed, audience, areas)
        return replace(note, file=self.in_text(note.file, audience, areas), pointed=pointed)

    def in_text(self, file: TextFile, audience: Audience, areas: tuple[Area, ...] = ()) -> TextFile:
        """`areas` are those of the note that the text is of."""
        if not self._settings.mkdocs or file.form not in ("markdown", "kanban") or is_view(file.path):
            return file
        waiting = deque([*(target_of(name).name for name in self._settings.append), *_names(file.body)])
        snippets: dict[str, Snippet] = {}
        room = self._files.config.limits.page_bytes
        while waiting and len(snippets) <= MOST_IN_A_NOTE and room > 0:
            name = waiting.popleft()
            if (audience, name) not in self._found:
                self._found[audience, name] = (each := self._load(name, audience)) and (each, _names(each.text))
            if name not in snippets and (found := self._found[audience, name]) and self._may_flow(found[0], areas):
                snippets[name], room = found[0], room - len(found[0].text)
                waiting += found[1]
        return replace(file, snippets=tuple(snippets.values())) if snippets else file

    def problems(self) -> Iterator[Diagnostic]:
        """Of `append`. The parser reports those of a note's own snippets, since it knows what is a comment."""
        severity: Severity = "error" if self._files.config.links.broken == "error" else "warning"
        lines = ConfigLines(self._files.tree)
        for typed in self._settings.append:
            key = ("public", target_of(typed).name), ("internal", target_of(typed).name)
            if lacking := [each[0] for each in key if each in self._found and not self._found[each]]:
                message = (
                    f'"{typed}" in "markdown.append" is neither a note nor a text file under "sources" in '
                    f"{self._listings[lacking[0]].manifest.path}. Correct the path, or list the file there."
                )
                yield Diagnostic(
                    severity, "broken_snippet", CONFIG_FILE, lines.of(("markdown", "append"), typed), message
                )

    def _may_flow(self, snippet: Snippet, host: tuple[Area, ...]) -> bool:
        if not self._access.areas:
            return True
        note = self._notes.get(snippet.note)
        source = self._access.of(note, self._files) if note else self._access.of_file(snippet.path, self._files)
        return may_flow(source, host) or self._load(snippet.name, "public") is not None

    def _has_note(self, audience: Audience, path: str) -> bool:
        is_listed = any(path in self._listings[name].notes for name in READS[audience])
        return is_listed and path in self._notes and (audience, path) not in self._vetoes

    def _load(self, name: str, audience: Audience) -> Snippet | None:
        """The first folder that has the file counts, whoever may see that, so a name never slides to a namesake."""
        tree = self._files.tree
        for folder in self._settings.snippet_folders if "://" not in name else ():
            path = tree.locate(posixpath.join(folder, name))
            if path and (real := tree.follow(path).real) and tree.is_file(real):
                return self._note(name, path, audience) or self._source(name, path, real, audience)
        return None

    def _note(self, name: str, tree_path: str, audience: Audience) -> Snippet | None:
        path = self._files.vault_path(tree_path)
        if path is None or is_view(path) or not self._has_note(audience, path):
            return None
        file = self._notes[path].file
        return Snippet(name, file.path, file.body, file.body_line, path) if file.form == "markdown" else None

    def _source(self, name: str, path: str, real: str, audience: Audience) -> Snippet | None:
        files, shown = self._files, self._files.tree.workspace_path(path)
        in_vault = list(filter(None, map(files.vault_path, (path, real))))
        allowing = (self._listings[each] for each in READS[audience] if path in self._listings[each].sources)
        if all(any(map(listing.excludes, in_vault)) for listing in allowing):
            return None
        if is_view(real) or files.tree.size(real) > files.config.limits.note_bytes:
            return None
        try:
            data = files.tree.read(real)
            if "note" not in (kind(path), kind(real)):
                return Snippet(name, shown, decode(data).text)
            file, properties = read_note(data, shown, files.config.limits)
        except Refused:
            return None
        is_held_back = veto(properties, audience) or file.form != "markdown" or kind(path) != "note"
        return None if is_held_back else Snippet(name, shown, file.body, file.body_line)


def mentions(text: str) -> Iterator[tuple[int, str]]:
    """The index of each line that names a snippet, and the name. Also in comments, which only the parser can tell."""
    lines = [_CONTAINER_MARKS.sub("", line, count=1) for line in text.split("\n")] if SCISSORS in text else []
    return ((index, target.name) for index, target in directives(lines) if target)


def _names(text: str) -> list[str]:
    return list(dict.fromkeys(name for _, name in mentions(text)))
