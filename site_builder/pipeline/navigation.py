"""Turns the [navigation] table into the navigation of one audience's snapshot."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic
from site_builder.folder_notes import is_index
from site_builder.outputs.urls import home_note
from site_builder.snapshot.model import Document
from site_builder.snapshot.navigation import Item, by_folder, folder_section
from site_builder.source.circles import Circle
from site_builder.source.config_lines import ConfigLines
from site_builder.source.globs import Exclusion, Globs, is_glob
from site_builder.source.model import Note, Selection, Vault
from site_builder.source.names import folders_above, suggestion
from site_builder.source.navigation_settings import Written, written_entries

_MOST_SUGGESTIONS = 50
_HOW_TO_WRITE = " Write a note's path from the vault's root, or a link that starts with https://."


def navigation_for(vault: Vault, selection: Selection, documents: Sequence[Document]) -> tuple[Item, ...] | None:
    """None if it just follows the folders. It is made from the audience's pages alone, so it names no other."""
    config = vault.config
    indexes = "navigation.indexes" in config.theme.features
    if indexes and not (config.navigation.pages or config.navigation.unlisted or config.markdown.mkdocs):
        return None
    paths = [document.path for document in documents]
    if config.markdown.mkdocs:
        paths.sort(key=_mkdocs_order)
    # An edit of a closed note must not change the order of the others.
    is_closed = Circle(vault).is_closed
    home = home_note({document.path: document.permalink for document in documents if not is_closed(document.path)})
    items = _Arrangement(vault, selection, paths, indexes=indexes).items(home)
    return tuple(map(_with_folder_labels, items)) if config.markdown.mkdocs else items


def titled_by_labels(
    documents: Iterable[Document], items: Iterable[Item], notes: Iterable[Note]
) -> tuple[Document, ...]:
    """As in MkDocs, a page with no title of its own takes its label."""
    labels = {item.path: item.label for top in items for item in top.walk() if item.label and not item.folder}
    titled = {note.path for note in notes if note.properties.title}
    return tuple(
        replace(d, title=labels[d.path]) if d.path in labels and not (d.starts_with_title or d.path in titled) else d
        for d in documents
    )


def navigation_warnings(vault: Vault) -> Iterator[Diagnostic]:
    public, internal, lines, missing = vault.public, vault.internal, ConfigLines(vault.files.tree), 0
    for_the_team = Exclusion(vault.config.navigation.internal, vault.files.paths)
    folders = {folder for path in internal.reasons for folder in folders_above(path)}
    for entry in (each for top in written_entries(vault.config.navigation.pages) for each in top.walk()):
        path = internal.redirects.get(entry.path, entry.path)
        if not entry.typed or entry.is_link or path in public.reasons or path in folders or path in vault.unreadable:
            continue
        if path in internal.reasons:
            advice = 'If that is meant, add it to "navigation.internal".'
            # While nothing is public, there is no site that lacks it.
            is_meant = for_the_team.matches(entry.path) or not public.notes
            fault = "" if is_meant else f"is not public, so only the reader lists it. {advice}"
        elif path in vault.files.paths:
            fault = "is not a page of either manifest. List it in one, or remove the entry."
        elif is_glob(path):
            fault = "" if any(map(Globs([path]).matches, internal.reasons)) else "matches no page."
        else:
            missing += 1
            advice = suggestion(path, internal.reasons) if missing <= _MOST_SUGGESTIONS else ""
            fault = f"is not in the vault.{advice or _HOW_TO_WRITE}"
        if fault:
            yield lines.warning("navigation_entry", ("navigation", "pages"), entry.typed, fault)
    for key in ("unlisted", "internal"):
        for text in getattr(vault.config.navigation, key):
            if text not in vault.files.paths and not any(map(Exclusion([text]).matches, vault.paths)):
                yield lines.warning("navigation_entry", ("navigation", key), text, "matches no note.")


class _Arrangement:
    def __init__(self, vault: Vault, selection: Selection, paths: list[str], *, indexes: bool) -> None:
        self._written = written_entries(vault.config.navigation.pages)
        self._pages, self._redirects, self._indexes = set(paths), selection.redirects, indexes
        is_public = selection.audience == "public"
        self._withheld = Exclusion(vault.config.navigation.internal if is_public else (), vault.files.paths)
        named = {self._page(entry) for top in self._written for entry in top.walk()}
        unlisted = Exclusion(vault.config.navigation.unlisted, vault.files.paths)
        self._waiting = dict.fromkeys(path for path in paths if path not in named and not unlisted.matches(path))
        """The pages that have no place yet, in order."""
        self._folders = {folder for path in paths for folder in folders_above(path)}

    def items(self, home: str | None) -> tuple[Item, ...]:
        items = self._list(self._written)
        first = [Item(path=path) for path in self._take(path for path in self._waiting if path == home)]
        sections = _sections_by_folder(items)
        joining: dict[str, list[str]] = {}
        for path in self._waiting:
            folder = next((folder for folder in reversed(folders_above(path)) if folder in sections), "")
            joining.setdefault(folder, []).append(path)
        added: dict[int, list[Item]] = {}
        for folder in filter(None, joining):
            added.setdefault(id(sections[folder]), []).extend(self._by_folder(joining[folder], folder))

        def joined(item: Item) -> Item:
            return replace(item, children=(*map(joined, item.children), *added.get(id(item), ())))

        return (*first, *map(joined, items), *self._by_folder(joining.get("", []), ""))

    def _list(self, entries: Iterable[Written]) -> tuple[Item, ...]:
        return tuple(item for entry in entries for item in self._items(entry))

    def _items(self, entry: Written) -> Iterator[Item]:
        if entry.is_link:
            yield Item(entry.label, url=entry.typed)
        elif entry.typed and self._withheld.matches(entry.path):
            return
        elif page := self._page(entry):
            yield Item(entry.label, page)
        elif entry.path in self._folders:
            if found := self._take(path for path in self._waiting if path.startswith(f"{entry.path}/")):
                yield replace(folder_section(entry.path, found, indexes=self._indexes), label=entry.label)
        elif is_glob(entry.path):
            fixed = "/".join(takewhile(lambda name: not is_glob(name), entry.path.split("/")))
            children = self._by_folder(self._take(filter(Globs([entry.path]).matches, self._waiting)), fixed)
            yield from self._section(entry.label, children) if entry.label else children
        elif entry.children:
            children = self._list(entry.children)
            # Its label and links may be as private as the pages that it was written for.
            has_page = any(item.path for child in children for item in child.walk())
            if has_page or all(each.is_link or not each.typed for each in entry.walk()):
                yield from self._section(entry.label, children)

    def _section(self, label: str, children: tuple[Item, ...]) -> Iterator[Item]:
        pages = (child for child in children if not child.children and is_index(child.path))
        own = next(pages, None) if self._indexes else None
        if children:
            yield Item(label, own.path if own else "", children=tuple(c for c in children if c is not own))

    def _page(self, entry: Written) -> str:
        path = self._redirects.get(entry.path, entry.path)
        return path if path in self._pages and not self._withheld.matches(entry.path) else ""

    def _take(self, paths: Iterable[str]) -> list[str]:
        taken = list(paths)
        for path in taken:
            del self._waiting[path]
        return taken

    def _by_folder(self, paths: list[str], within: str) -> tuple[Item, ...]:
        return by_folder(paths, within, indexes=self._indexes)


def _sections_by_folder(items: Iterable[Item]) -> dict[str, Item]:
    """For each folder below the root, the section that holds the most of its pages."""
    best: dict[str, tuple[int, Item]] = {}
    waiting = [item for item in items if item.children]
    for section in waiting:
        waiting += (child for child in section.children if child.children)
        pages = (section.path, *(child.path for child in section.children if not child.children))
        for folder, count in Counter(path.rpartition("/")[0] for path in pages if "/" in path).items():
            if count > best.get(folder, (0, section))[0]:
                best[folder] = count, section
    return {folder: section for folder, (_, section) in best.items()}


def _mkdocs_order(path: str) -> tuple[list[str], bool, str]:
    *folders, name = path.split("/")
    return folders, not is_index(path), name


def _with_folder_labels(item: Item) -> Item:
    """MkDocs calls the folder `user-guide` "User guide"."""
    words = re.sub("[-_]", " ", item.folder.rpartition("/")[2])
    label = item.label or (words.capitalize() if words.islower() else words)
    return replace(item, label=label, children=tuple(map(_with_folder_labels, item.children)))
