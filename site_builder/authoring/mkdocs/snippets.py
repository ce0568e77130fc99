"""The files that the project's snippets include."""

import posixpath
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from functools import cache

from site_builder.authoring.mkdocs.project import Project
from site_builder.authoring.mkdocs.setting import Omission, Setting
from site_builder.diagnostics import Refused
from site_builder.source.encoding import decode
from site_builder.source.names import folders_above, is_hidden, is_within, nfc
from site_builder.source.snippets import mentions

_MISSING = "It is not a file that git sees in the snippet folders."


class Snippets:
    def __init__(self, project: Project, options: Setting) -> None:
        self._project, self._files, self._tree = project, project.vault.files, project.vault.files.tree
        self._is_restricted = not options["restrict_base_path"].is_false()
        self._known_folders = {"", *(folder for path in self._tree.entries for folder in folders_above(path))}
        base_path = options["base_path"]
        entries = [base_path] if base_path.tag else base_path.entries() or [base_path]
        self._bases = list(dict.fromkeys(base for entry in entries for base in self._bases_of(entry)))
        self._named_in = cache(self._scan)
        self._appended = {}
        for entry in options["auto_append"].entries():
            if found := self._find(name := entry.text()):
                self._appended[name] = found
            else:
                entry.leave(_MISSING, name)

    def folders(self) -> tuple[str, ...]:
        return tuple(self._tree.workspace_path(base) or "." for base in self._bases) or (".",)

    def appended(self) -> tuple[str, ...]:
        return tuple(self._appended)

    def sources(self, pages: Set[str], barred: Set[str]) -> tuple[str, ...]:
        """The workspace paths of what these notes include, but for the notes themselves and the `barred` ones."""
        own = set(map(self._files.tree_path, pages))
        seen: set[str] = set()
        ahead = [*own, *self._appended.values()] if pages else []
        while ahead:
            if (path := ahead.pop()) in seen:
                continue
            if barred.isdisjoint(map(self._files.vault_path, (path, self._tree.follow(path).real or path))):
                seen.add(path)
                ahead += self._named_in(path)
            else:
                self._leave(path, 1, "", "This note is held back, so no page may include it.")
        return tuple(sorted(map(self._tree.workspace_path, seen - own)))

    def _bases_of(self, entry: Setting) -> Iterable[str]:
        """Tree paths. MkDocs starts from the folder that it is run in: the workspace, or else the repository's root."""
        name = nfc(entry.argument().text() if entry.tag == "!relative" else entry.text() or ".").replace("\\", "/")
        if entry.tag == "!relative":
            start, slash, rest = name.partition("/")
            starts = {"$config_dir": ".", "$docs_dir": self._files.config.content}
            if start not in starts:
                entry.leave("Snippets are not looked for beside the page. Name their folders in snippet_folders.")
                return []
            places = [self._tree.locate(starts[start] + slash + rest)]
        else:
            places = [self._tree.locate(name), "" if name == "." else posixpath.normpath(name)]
        found = [posixpath.dirname(p) if self._tree.is_file(p) else p for p in places if p is not None]
        if not (found := [place for place in found if place in self._known_folders]):
            entry.leave("It is not a folder that git sees in the repository.", name)
        return found

    def _find(self, name: str) -> str | None:
        for base in self._bases:
            path = posixpath.normpath(posixpath.join(base, nfc(name)))
            real = self._tree.follow(path).real if path in self._tree.entries else None
            if not real or not self._tree.is_file(real) or self._files.is_output(real):
                continue
            if (real == path or not is_hidden(real)) and (is_within(path, base) or not self._is_restricted):
                return path
        return None

    def _scan(self, path: str) -> list[str]:
        found = []
        for line, name in self._names(path):
            if target := self._find(name):
                found.append(target)
            else:
                self._leave(path, line + 1, name, "A snippet is never fetched." if "://" in name else _MISSING)
        return found

    def _names(self, path: str) -> Iterator[tuple[int, str]]:
        real = self._tree.follow(path).real
        if real and self._tree.is_file(real) and self._tree.size(real) <= self._files.config.limits.note_bytes:
            with suppress(Refused):  # The trial build reports a file that cannot be read.
                yield from mentions(decode(self._tree.read(real)).text)

    def _leave(self, path: str, line: int, name: str, reason: str) -> None:
        key = f'snippet "{name}"' if name else "snippet"
        self._project.settings.omissions.add(Omission(self._tree.workspace_path(path), line, key, reason))
