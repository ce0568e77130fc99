"""Which file a reference names. It needs no note to be parsed, and does not ask who may see the file."""

import posixpath
from typing import NamedTuple
from urllib.parse import urlsplit

from site_builder.links.mkdocs_addresses import as_in_mkdocs
from site_builder.links.names import Found, Names, spellings
from site_builder.markdown.model import Reference
from site_builder.source.circles import Circle
from site_builder.source.model import Selection, Vault
from site_builder.source.names import fold, nfc

NO_MATCH = "matches no file or alias; correct the name or add the file"


class Outside(NamedTuple):
    """A file beyond the vault that `sources` or `references` lets a link reach."""

    workspace_path: str


class Missing(NamedTuple):
    reason: str


class Locator:
    def __init__(self, vault: Vault, selection: Selection, names: Names, circle: Circle | None = None) -> None:
        """A note that is closed to `circle` is found by its path alone, so that editing it moves no link."""
        notes = (circle.within(selection) if circle else selection).notes
        self._content, self._rules, self._names = vault.config.content, selection.rules, names
        self._prefix = vault.files.tree.prefix
        self._is_mkdocs, self._site_folder = vault.config.markdown.mkdocs, urlsplit(vault.config.site.url).path
        self._pointers = {fold(note.pointed.path): note.path for note in reversed(notes) if note.pointed}
        self._aliases: dict[str, set[str]] = {}
        for note in notes:
            for alias in note.properties.aliases:
                self._aliases.setdefault(fold(alias), set()).add(note.path)
        self._located: dict[tuple[str, str, str], Found | Outside | Missing] = {}

    def agrees_with(self, other: "Locator") -> bool:
        """Whether the two give the same answers, so that the one which has worked them out can serve for both."""
        return self._basis() == other._basis()

    def locate(self, origin: str, reference: Reference) -> Found | Outside | Missing:
        """`origin` is the workspace path of the file that holds the reference."""
        page = self._is_mkdocs and reference.syntax != "wiki" and self.in_vault(origin)
        if page and (found := as_in_mkdocs(reference, page, self._names, self._site_folder)):
            return found
        key = (origin.rpartition("/")[0], reference.syntax, reference.target)
        if key not in self._located:
            self._located[key] = self._locate(key[0], nfc(reference.target.strip()), wiki=reference.syntax == "wiki")
        return self._located[key]

    def _basis(self) -> tuple[object, ...]:
        return self._content, self._names, self._pointers, self._aliases, self._rules.references()

    def _locate(self, origin_folder: str, name: str, *, wiki: bool) -> Found | Outside | Missing:
        folder = self.in_vault(origin_folder or ".")
        if folder is not None and (found := self._names.find(name, folder, folder_first=not wiki)):
            return found
        beside = name.lstrip("/") if name.startswith("/") else posixpath.join(origin_folder, name)
        # A file above the workspace reaches the vault through the workspace's own folder.
        beside = self._plain(beside)
        if located := self._at(beside):
            return located
        # A Markdown link in a file outside the vault means a neighbour of that file, not a note of the same name.
        if folder is None and not wiki:
            reason = "is not in the vault, nor in this audience's `sources` or `references`; list it there"
            return self._folder_note(beside) or Missing(reason)
        if folder is None and (found := self._names.find(name, "", folder_first=False)):
            return found
        owners = sorted(self._aliases.get(fold(name), ()))
        if len(owners) == 1:
            return Found(owners[0])
        if owners:
            return Missing(f"is an alias of both {owners[0]} and {owners[1]}; name the note instead")
        if name.startswith("/"):
            found = self._names.folder_note(posixpath.normpath(name).strip("/"))
        else:
            found = self._folder_note(beside) or self._names.find_folder_note(name, folder or "")
        return found or self._names.find_by_last_letters(name) or Missing(NO_MATCH)

    def _plain(self, workspace_path: str) -> str:
        if not self._prefix:
            return posixpath.normpath(workspace_path)
        tree_path = posixpath.normpath(posixpath.join(self._prefix, workspace_path))
        is_inside = tree_path.split("/")[0] != ".."
        return posixpath.relpath(f"/{tree_path}", f"/{self._prefix}") if is_inside else workspace_path

    def _folder_note(self, workspace_path: str) -> Found | None:
        folder = self.in_vault(workspace_path)
        return None if folder is None else self._names.folder_note(folder)

    def page_showing(self, workspace_path: str) -> str | None:
        """The vault path of a pointer page that has this source."""
        return self._pointers.get(fold(workspace_path))

    def in_vault(self, workspace_path: str) -> str | None:
        """The vault path of a workspace path, if it has one."""
        content = self._content
        if workspace_path == content:
            return ""
        rest = workspace_path if content == "." else workspace_path.removeprefix(f"{content}/")
        inside = (content == "." or rest != workspace_path) and rest.split("/")[0] != ".."
        return rest if inside else None

    def _at(self, workspace_path: str) -> Found | Outside | None:
        if (path := self.in_vault(workspace_path)) and (found := self._names.at(path)):
            return found
        listed = (name for name in spellings(workspace_path) if self.page_showing(name) or self._rules.reference(name))
        return next(map(Outside, listed), None)
