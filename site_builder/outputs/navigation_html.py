"""The sidebar, in Material's markup. As a template it took longer than the rest of a page.

A page holds a bounded part of a large tree. What is left out is a stub, which is a link until frame.js replaces it.
"""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from html import escape

from site_builder import material
from site_builder.outputs.navigation import Entry, Navigation

WHOLE = 120
"""A tree of so many entries is whole in every page. Of a larger one, open sections off a page's way show as many."""
_ARROW = '<span class="md-nav__icon md-icon"></span>'
_BUTTON = 'role="button" tabindex="0"'


class NavigationHtml:
    def __init__(
        self,
        navigation: Navigation,
        features: Collection[str],
        words: Mapping[str, str],
        url_of: Callable[[str], str],
        source_of: Callable[[str, range], str],
        window: int,
    ) -> None:
        """`url_of` takes a page's path, and `source_of` a section's key and the positions that a stub stands for."""
        self.navigation, self.features, self.words = navigation, features, words
        self._url_of, self._source_of = url_of, source_of
        self._is_whole = navigation.size <= WHOLE
        self._window = WHOLE if self._is_whole else window
        self._has_tabs = "navigation.tabs" in features
        self._drawn: dict[Entry, str] = {}

    def href(self, entry: Entry) -> str:
        return escape(entry.first.url or self._url_of(entry.first.path))

    def shown(self, section: Entry, position: int = 0) -> range:
        """The positions that a page shows of a section."""
        count = len(section.children)
        start = max(0, min(position - self._window // 2, count - self._window))
        return range(start, min(start + self._window, count))

    def tree(self, place: str, outline: str) -> str:
        """`place` is the path of the page, or a folder. On a phone, its `outline` opens from here."""
        route = self.navigation.route(place)
        own = "" if route else self._outline_item(outline)
        return own + self._list(self.navigation.root, 1, route, outline)

    def items(self, section: Entry, positions: range) -> list[str]:
        """As a page elsewhere shows them."""
        level = self._levels[section] + 1
        return [self._elsewhere(entry, level) for entry in section.children[positions.start : positions.stop]]

    def stub(self, section: Entry, positions: range, *, is_before: bool = False) -> str:
        if not positions:
            return ""
        left_out = section.children[positions.start : positions.stop]
        nearest = next((e for e in (left_out[::-1] if is_before else left_out) if e.first.path), left_out[0])
        link = f'href="{self.href(nearest)}" data-source="{escape(self._source_of(section.key, positions))}"'
        return f'<li class="md-nav__item"><a class="md-nav__link" {link}>{escape(self.words["more"])}</a></li>'

    def _list(self, section: Entry, level: int, route: Sequence[int] = (), outline: str = "") -> str:
        shown = self.shown(section, route[0] if route else 0)
        items = [
            self._on_the_way(section.children[position], level, route[1:], outline)
            if route and position == route[0]
            else self._elsewhere(section.children[position], level)
            for position in shown
        ]
        before = self.stub(section, range(shown.start), is_before=True)
        return "".join((before, *items, self.stub(section, range(shown.stop, len(section.children)))))

    def _elsewhere(self, entry: Entry, level: int) -> str:
        if entry not in self._drawn:  # Neighbouring pages show nearly the same entries.
            if not entry.children:
                self._drawn[entry] = f'<li class="md-nav__item">{self._link(entry)}</li>'
            elif self._is_whole or entry in self._filled:
                self._drawn[entry] = self._section(entry, level, self._list(entry, level + 1))
            else:
                self._drawn[entry] = self._section(entry, level, self.stub(entry, range(len(entry.children))))
        return self._drawn[entry]

    def _on_the_way(self, entry: Entry, level: int, route: Sequence[int], outline: str) -> str:
        if entry.children:
            inside = ("" if route else self._outline_item(outline)) + self._list(entry, level + 1, route, outline)
            return self._section(entry, level, inside, is_active=True, is_current=not route)
        link = self._link(entry, is_current=True)
        return f'<li class="md-nav__item md-nav__item--active">{_with_outline(_label(entry), link, outline)}</li>'

    def _outline_item(self, outline: str) -> str:
        """For a page that has no entry of its own to hang its outline on."""
        toggle = _with_outline(f'<span class="md-ellipsis">{escape(self.words["outline"])}</span>', "", outline)
        return outline and f'<li class="md-nav__item md-nav__item--active site-outline-item">{toggle}</li>'

    def _link(self, entry: Entry, *, is_current: bool = False) -> str:
        state = ' md-nav__link--active" aria-current="page' if is_current else ""
        return f'<a href="{self.href(entry)}" class="md-nav__link{state}">{_label(entry)}</a>'

    def _section(self, entry: Entry, level: int, inside: str, is_active: bool = False, is_current: bool = False) -> str:
        toggle, title = f"__nav_{hashlib.sha256(entry.key.encode()).hexdigest()[:10]}", escape(entry.title)
        is_heading = self._is_heading(level) or (self._has_tabs and level == 1 and is_active)
        classes = " md-nav__item--active" * is_active + " md-nav__item--section" * is_heading
        expands = " md-toggle--indeterminate" * ("navigation.expand" in self.features and not is_active)
        opener = f'<label class="md-nav__link" for="{toggle}" {_BUTTON}'
        if entry.path:
            both = f'{self._link(entry, is_current=is_current)}{opener} aria-label="{title}">{_ARROW}</label>'
            heading = f'<div class="md-nav__link md-nav__container">{both}</div>'
        else:
            heading = f"{opener}>{_label(entry)}{_ARROW}</label>"
        return (
            f'<li class="md-nav__item{classes} md-nav__item--nested">'
            f'<input class="md-nav__toggle md-toggle{expands}" type="checkbox" id="{toggle}"{" checked" * is_active}>'
            f'{heading}<nav class="md-nav" data-md-level="{level}" aria-label="{title}">'
            f'<label class="md-nav__title" for="{toggle}">{_ARROW}{title}</label>'
            f'<ul class="md-nav__list">{inside}</ul></nav></li>'
        )

    def _is_heading(self, level: int) -> bool:
        """Whether the sections of this level are always open on a wide screen."""
        return "navigation.sections" in self.features and level == (2 if self._has_tabs else 1)

    @cached_property
    def _filled(self) -> set[Entry]:
        """The sections that are open on every page that shows them, as far as there is room."""
        filled = set()
        for top in self.navigation.root.children if self._has_tabs else [self.navigation.root]:
            room, waiting = WHOLE, [entry for entry in top.children if entry.children]
            for section in waiting:
                is_open = "navigation.expand" in self.features or self._is_heading(self._levels[section])
                if is_open and (room := room - len(self.shown(section))) >= 0:
                    filled.add(section)
                    waiting += (entry for entry in section.children if entry.children)
        return filled

    @cached_property
    def _levels(self) -> dict[Entry, int]:
        levels = {self.navigation.root: 0}
        for section in self.navigation.sections.values():
            levels |= {entry: levels[section] + 1 for entry in section.children if entry.children}
        return levels


def _label(entry: Entry) -> str:
    icon = entry.icon and material.icon(entry.icon)
    return f'{icon or ""}<span class="md-ellipsis">{escape(entry.title)}</span>'


def _with_outline(label: str, link: str, outline: str) -> str:
    if not outline:
        return link
    opener = f'<label class="md-nav__link md-nav__link--active" for="__toc" {_BUTTON}>{label}{_ARROW}</label>'
    return f'<input class="md-nav__toggle md-toggle" type="checkbox" id="__toc">{opener}{link}{outline}'
