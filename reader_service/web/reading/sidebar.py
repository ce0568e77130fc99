"""The navigation of one view, with the reader's addresses."""

from functools import partial

from reader_service.documents.addresses import page_url, with_query
from reader_service.documents.view import View
from reader_service.lru_cache import LruCache
from reader_service.web.addresses import TREE
from reader_service.web.rendering import Renderer
from site_builder.outputs.navigation_html import NavigationHtml
from site_builder.outputs.wording import words_for

STRETCH = 50
"""How many entries of one section are sent at once."""
_KEPT = 16


class Sidebars:
    """Each remembers the entries that it has drawn, which the next page shows again. Threads may share one."""

    def __init__(self, renderer: Renderer) -> None:
        self._renderer, self._kept = renderer, LruCache[NavigationHtml](_KEPT)

    def of(self, language: str, view: View) -> NavigationHtml:
        make = partial(_sidebar, self._renderer, language, view)
        # Any other would keep an old snapshot in memory.
        return self._kept.get((view.key, language), make) if view.served else make()

    def clear(self) -> None:
        self._kept.clear()


def _sidebar(renderer: Renderer, language: str, view: View) -> NavigationHtml:
    def source_of(key: str, positions: range) -> str:
        is_before = positions.start == 0 and positions.stop < len(navigation.sections[key].children)
        if is_before:
            return with_query(TREE, view, folder=key, before=str(positions.stop))
        return with_query(TREE, view, folder=key, start=str(positions.start or ""))

    navigation, words = view.visible.navigation, words_for(language)
    return NavigationHtml(navigation, renderer.features, words, partial(page_url, view), source_of, STRETCH)


def stretch(html: NavigationHtml, key: str, start: int, before: int) -> str:
    """The entries of a section from `start` on, or else those up to `before`. One that does not exist is empty."""
    if (section := html.navigation.sections.get(key)) is None:
        return ""
    everything = range(len(section.children))
    if before:
        positions = everything[:before][-STRETCH:]
        return html.stub(section, everything[: positions.start], is_before=True) + "".join(
            html.items(section, positions)
        )
    positions = everything[start : start + STRETCH]
    return "".join(html.items(section, positions)) + html.stub(section, everything[positions.stop :])
