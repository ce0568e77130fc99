"""Where a reference leads for one audience.

A name is looked up among all files first and the audience checked after, so it never slides to a visible namesake.
"""

from collections.abc import Mapping
from functools import cache
from urllib.parse import quote

from msgspec import Struct

from site_builder import media
from site_builder.links.locator import Locator, Missing
from site_builder.links.names import Found
from site_builder.links.outline import Outline, Place, Text
from site_builder.markdown.model import Reference
from site_builder.source.circles import Circle
from site_builder.source.model import Selection, Vault


class ToDocument(Struct, frozen=True):
    outline: Outline
    fragment: str
    rival: str | None = None
    is_closed: bool = False
    """Not every reader of the page may read it, so the page may link to it and show nothing of it."""

    @property
    def path(self) -> str:
        return self.outline.note.path

    @property
    def place(self) -> Place | None:
        """None if the note has no such heading or block."""
        return self.outline.place(self.fragment)


class ToAttachment(Struct, frozen=True):
    path: str
    fragment: str
    rival: str | None = None


class ToRepository(Struct, frozen=True):
    url: str


class ToView(Struct, frozen=True):
    name: str
    """Canvas, Base or Excalidraw."""
    base: str = ""
    """The vault path of a Base that the audience may embed."""
    is_closed: bool = False


class Broken(Struct, frozen=True):
    reason: str | None
    """For the author, never for an output. None where another diagnostic already says it."""
    withheld: str | None = None
    """The vault path of the file that it leads to, if that exists but is not this audience's."""


Destination = ToDocument | ToAttachment | ToRepository | ToView | Broken


def if_open(destination: Destination) -> Destination:
    """For what shows the text or the title of a note. To that, a closed note is a missing one."""
    is_closed = isinstance(destination, ToDocument | ToView) and destination.is_closed
    return Broken(None) if is_closed else destination


def base_at(destination: Destination) -> str:
    """The vault path of the Base whose results an embed of this shows, if it is one."""
    return base_named(if_open(destination))


def base_named(destination: Destination) -> str:
    """Even if it is closed."""
    if isinstance(destination, ToDocument | ToAttachment):
        return destination.path if media.is_base(destination.path) else ""
    return destination.base if isinstance(destination, ToView) else ""


class Resolver:
    def __init__(
        self, vault: Vault, selection: Selection, locator: Locator, outlines: Mapping[str, Outline], circle: Circle
    ) -> None:
        """`outlines` has every note of either audience, by vault path. `circle` is that of the pages to write."""
        self._vault, self._selection, self._outlines = vault, selection, outlines
        self.audience = selection.audience
        self._locator, self._is_closed = locator, circle.is_closed
        self._attachment_refusal = cache(selection.rules.attachment_refusal)
        self._resolved: dict[tuple[Text, str, str, str], Destination] = {}

    def resolve(self, text: Text, reference: Reference) -> Destination:
        key = (text, reference.syntax, reference.target, reference.fragment)
        if key not in self._resolved:
            self._resolved[key] = self._look_up(text, reference)
        return self._resolved[key]

    def shown(self, text: Text, reference: Reference) -> Destination:
        return if_open(self.resolve(text, reference))

    def _look_up(self, text: Text, reference: Reference) -> Destination:
        if not reference.target.strip():
            return ToDocument(self._outlines[text.note.path], reference.fragment)
        located = self._locator.locate(text.file.path, reference)
        if isinstance(located, Found):
            return self._file(located, reference.fragment)
        if isinstance(located, Missing):
            return Broken(located.reason)
        return self._listed_file(located.workspace_path, reference.fragment) or Broken(None)

    def _listed_file(self, workspace_path: str, fragment: str) -> Destination | None:
        """A file that is not published itself, but that `sources` or `references` lets a link reach."""
        if page := self._locator.page_showing(workspace_path):
            return self._document(Found(page), fragment)
        if (path := self._selection.rules.reference(workspace_path)) is None:
            return None
        if not (base := self._vault.config.site.repo_url.rstrip("/")):
            return Broken("is listed in `references`, but there is no `[site] repo_url` to reach it at; set one")
        if not any(marker in base for marker in ("/blob/", "/tree/", "/src/")):
            base = base.removesuffix(".git") + "/blob/HEAD"
        return ToRepository(f"{base}/{quote(path)}" + (f"#{quote(fragment)}" if fragment else ""))

    def _document(self, found: Found, fragment: str) -> ToDocument:
        return ToDocument(self._outlines[found.path], fragment, found.rival, self._is_closed(found.path))

    def _file(self, found: Found, fragment: str) -> Destination:
        if found.path in self._selection.reasons:
            return self._document(found, fragment)
        path, kind = found.path, media.kind(found.path)
        if media.is_base(path) and self._is_closed(path):
            return ToView("Base", path, is_closed=True)
        refusal = None if kind == "note" else self._attachment_refusal(path)
        if kind != "note" and refusal is None:
            return ToAttachment(path, fragment, found.rival)
        if destination := self._listed_file(self._vault.workspace_path(path), fragment):
            return destination
        if kind == "view":
            may_embed = media.is_base(path) and not self._selection.rules.excludes(path)
            return ToView(media.extension(path).capitalize(), path if may_embed else "")
        if path in self._vault.unreadable:
            return Broken(None)
        if refusal:
            return Broken(f"leads to {path}, which cannot be published: {refusal}", path)
        if path in self._outlines:
            fault = "is not public; make that note public"
        else:
            fault = "is a draft or in no manifest; publish that note"
        return Broken(f"leads to {path}, which {fault} or remove the link", path)
