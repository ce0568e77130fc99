"""The tree of sections and pages that the site and the reader show."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from msgspec import UNSET

from site_builder.folder_notes import folder_title
from site_builder.outputs.urls import home_note
from site_builder.snapshot.model import Document, SnapshotManifest
from site_builder.snapshot.navigation import Item, by_folder


@dataclass(frozen=True, eq=False)
class Entry:
    title: str
    path: str = ""
    """Of its page. A section may have one too."""
    url: str = ""
    """Of an outside link."""
    icon: str = ""
    key: str = ""
    """Names a section: its folder, or else its label under its parent's key."""
    folder: str = ""
    children: tuple["Entry", ...] = ()

    def walk(self) -> Iterator["Entry"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @cached_property
    def first(self) -> "Entry":
        """Where it leads: its first page, or else its first link."""
        pages = (entry for entry in self.walk() if entry.path)
        return next(pages, None) or next((entry for entry in self.walk() if entry.url), self)


class Navigation:
    def __init__(self, manifest: SnapshotManifest, documents: Mapping[str, Document]) -> None:
        """It shows `documents` alone, and only the sections that hold one."""
        self._documents, items = documents, manifest.navigation
        home = home_note({path: document.permalink for path, document in documents.items()})
        if items is UNSET:
            items = (*([Item(path=home)] if home else []), *by_folder(path for path in documents if path != home))
        self._keys = {""}
        self.root = Entry("", children=self._entries(items, ""))
        entries = list(self.root.walk())
        self.size = len(entries) - 1
        self.sections = {entry.key: entry for entry in entries if entry.children}
        self._routes: dict[str, tuple[int, ...]] = {}
        self._find_routes(self.root, ())
        self._order = list({entry.path: entry for entry in entries if entry.path}.values())
        self._positions = {entry.path: position for position, entry in enumerate(self._order)}
        self.home = self._order[self._positions[home]] if home in self._positions else None
        del self._documents  # The reader keeps a navigation for longer than the snapshot that it was made of.

    def route(self, place: str) -> tuple[int, ...]:
        """The position at each level on the way to a page's path or a section's folder. Empty if it is not listed."""
        return self._routes.get(place, ())

    def trail(self, path: str) -> list[Entry]:
        """The sections above a page, outermost first."""
        way = [self.root]
        for position in self.route(path)[:-1]:
            way.append(way[-1].children[position])
        return way[1:]

    def step(self, path: str, by: int) -> Entry | None:
        position = self._positions.get(path)
        return self._order[position + by] if position is not None and 0 <= position + by < len(self._order) else None

    def _entries(self, items: Iterable[Item], above: str) -> tuple[Entry, ...]:
        return tuple(filter(None, (self._entry(item, above) for item in items)))

    def _entry(self, item: Item, above: str) -> Entry | None:
        if item.url:
            return Entry(item.label, url=item.url)
        page = self._documents.get(item.path)
        if not page and not self._is_shown(item):
            return None
        name = item.folder.rpartition("/")[2]
        title = item.label or (name if not page else folder_title(name, page.title) if name else page.title)
        key = self._new_key(item.folder or f"{above}/{item.label}") if item.children else ""
        children = self._entries(item.children, key)
        return Entry(title, page.path if page else "", "", (page and page.icon) or "", key, item.folder, children)

    def _is_shown(self, section: Item) -> bool:
        """One that holds nothing but outside links is for everyone."""
        paths = [item.path for item in section.walk() if item.path]
        return any(path in self._documents for path in paths) if paths else bool(section.children)

    def _new_key(self, wish: str) -> str:
        key = wish if wish not in self._keys else f"{wish}//{len(self._keys)}"
        self._keys.add(key)
        return key

    def _find_routes(self, section: Entry, above: tuple[int, ...]) -> None:
        for position, entry in enumerate(section.children):
            for place in filter(None, (entry.path, entry.folder)):
                self._routes.setdefault(place, (*above, position))
            self._find_routes(entry, (*above, position))
