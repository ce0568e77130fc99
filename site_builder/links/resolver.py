"""Where a reference leads for one audience.

A name is looked up among all files first and the audience checked after, so it never slides to a visible namesake.
"""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote

from site_builder import media
from site_builder.links.names import Found, Names, spellings
from site_builder.links.outline import Outline, Place, Text
from site_builder.markdown.model import Reference
from site_builder.source.model import Selection, Vault
from site_builder.source.names import fold, nfc


@dataclass(frozen=True)
class ToDocument:
    outline: Outline
    place: Place | None
    """None if the note has no such heading or block."""
    rival: str | None = None

    @property
    def path(self) -> str:
        return self.outline.note.path


@dataclass(frozen=True)
class ToAttachment:
    path: str
    fragment: str
    rival: str | None = None


@dataclass(frozen=True)
class ToRepository:
    url: str


@dataclass(frozen=True)
class ToView:
    name: str
    """Canvas or Base."""


@dataclass(frozen=True)
class Broken:
    reason: str | None
    """For the author, never for an output. None where another diagnostic already says it."""


Destination = ToDocument | ToAttachment | ToRepository | ToView | Broken


class Resolver:
    def __init__(self, vault: Vault, selection: Selection, names: Names, outlines: Mapping[str, Outline]) -> None:
        """`outlines` has every note of either audience, by vault path."""
        self._vault, self._selection, self._names, self._listed = vault, selection, names, outlines
        self._outlines = {note.path: outlines[note.path] for note in selection.notes}
        self._pointers = {fold(note.pointed.path): note.path for note in reversed(selection.notes) if note.pointed}
        self._aliases: dict[str, set[str]] = {}
        for note in selection.notes:
            for alias in note.properties.aliases:
                self._aliases.setdefault(fold(alias), set()).add(note.path)
        self._resolved: dict[tuple[Text, str, str, str], Destination] = {}

    def resolve(self, text: Text, reference: Reference) -> Destination:
        key = (text, reference.syntax, reference.target, reference.fragment)
        if key not in self._resolved:
            self._resolved[key] = self._look_up(text, reference)
        return self._resolved[key]

    def _look_up(self, text: Text, reference: Reference) -> Destination:
        name, fragment = nfc(reference.target.strip()), reference.fragment
        if not name:
            return self._document(Found(text.note.path), fragment)
        folder = self._in_vault(posixpath.dirname(text.file.path) or ".")
        wiki = reference.syntax == "wiki"
        if folder is not None and (found := self._names.find(name, folder, folder_first=not wiki)):
            return self._file(found, fragment)
        beside = name.lstrip("/") if name.startswith("/") else posixpath.join(posixpath.dirname(text.file.path), name)
        if destination := self._at(posixpath.normpath(beside), fragment):
            return destination
        # A Markdown link in a file outside the vault means a neighbour of that file, not a note of the same name.
        if folder is None and not wiki:
            return Broken("is not in the vault, nor in this audience's `sources` or `references`; list it there")
        if folder is None and (found := self._names.find(name, "", folder_first=False)):
            return self._file(found, fragment)
        owners = sorted(self._aliases.get(fold(name), ()))
        if len(owners) == 1:
            return self._document(Found(owners[0]), fragment)
        if owners:
            return Broken(f"is an alias of both {owners[0]} and {owners[1]}; name the note instead")
        return Broken("matches no file or alias; correct the name or add the file")

    def _in_vault(self, workspace_path: str) -> str | None:
        """The vault path of a workspace path, if it has one."""
        content = self._vault.config.content
        if workspace_path == content:
            return ""
        rest = workspace_path if content == "." else workspace_path.removeprefix(f"{content}/")
        inside = (content == "." or rest != workspace_path) and rest.split("/")[0] != ".."
        return rest if inside else None

    def _at(self, workspace_path: str, fragment: str) -> Destination | None:
        if (path := self._in_vault(workspace_path)) and (found := self._names.at(path)):
            return self._file(found, fragment)
        return next(filter(None, (self._listed_file(name, fragment) for name in spellings(workspace_path))), None)

    def _listed_file(self, workspace_path: str, fragment: str) -> Destination | None:
        """A file that is not published itself, but that `sources` or `references` lets a link reach."""
        if page := self._pointers.get(fold(workspace_path)):
            return self._document(Found(page), fragment)
        if (path := self._selection.rules.reference(workspace_path)) is None:
            return None
        if not (base := self._vault.config.site.repo_url.rstrip("/")):
            return Broken("is listed in `references`, but there is no `[site] repo_url` to reach it at; set one")
        if not any(marker in base for marker in ("/blob/", "/tree/", "/src/")):
            base = base.removesuffix(".git") + "/blob/HEAD"
        return ToRepository(f"{base}/{quote(path)}" + (f"#{quote(fragment)}" if fragment else ""))

    def _document(self, found: Found, fragment: str) -> ToDocument:
        outline = self._outlines[found.path]
        return ToDocument(outline, outline.place(fragment), found.rival)

    def _file(self, found: Found, fragment: str) -> Destination:
        path, kind = found.path, media.kind(found.path)
        if path in self._outlines:
            return self._document(found, fragment)
        refusal = None if kind == "note" else self._selection.rules.attachment_refusal(path)
        if kind != "note" and refusal is None:
            return ToAttachment(path, fragment, found.rival)
        if destination := self._listed_file(self._vault.workspace_path(path), fragment):
            return destination
        if kind == "view":
            return ToView(media.extension(path).capitalize())
        if path in self._vault.unreadable:
            return Broken(None)
        if refusal:
            return Broken(f"leads to {path}, which cannot be published: {refusal}")
        if path in self._listed:
            return Broken(f"leads to {path}, which is not public; make that note public or remove the link")
        return Broken(f"leads to {path}, which is a draft or in no manifest; publish that note or remove the link")
