"""What leads from a page to others, in Material's markup: sidebar, tabs, outline, trail, and previous and next."""

from collections.abc import Collection, Iterable
from html import escape

from markupsafe import Markup
from msgspec import Struct

from site_builder import material
from site_builder.neutral import Target
from site_builder.outputs.navigation_html import NavigationHtml
from site_builder.snapshot.model import Document

_OUTLINE_DEPTH = 3
_NOTHING = Markup()


class Surroundings(Struct, frozen=True):
    """Each is a slot of the frame."""

    tree: Markup = _NOTHING
    tabs: Markup = _NOTHING
    outline: Markup = _NOTHING
    steps: Markup = _NOTHING
    tree_hidden: str = ""
    outline_hidden: str = ""


def surroundings(html: NavigationHtml, place: str, document: Document | None, hide: Collection[str]) -> Surroundings:
    """`place` is the document's path or a folder. `hide` names the parts to do without."""
    outline = _outline(document, html.words["outline"]) if document and "toc" not in hide else ""
    has_steps = document and "navigation.footer" in html.features and "footer" not in hide
    is_apart = "toc" not in hide and "toc.integrate" not in html.features
    return Surroundings(
        tree=Markup(html.tree(place, outline)),
        tabs=Markup(_tabs(html, place) if "navigation.tabs" in html.features else ""),
        outline=Markup(outline if is_apart else ""),
        steps=Markup(_steps(html, place) if has_steps else ""),
        tree_hidden="hidden" if "navigation" in hide else "",
        outline_hidden="" if is_apart else "hidden",
    )


def trail_html(links: Iterable[tuple[str, str]], label: str) -> Markup:
    """Each link is a title, and its URL as it goes in an attribute."""
    items = "".join(
        f'<li class="md-path__item"><a href="{href}" class="md-path__link">{_ellipsis(title)}</a></li>'
        for title, href in links
    )
    return Markup(f'<nav class="md-path" aria-label="{escape(label)}"><ol class="md-path__list">{items}</ol></nav>')


def _tabs(html: NavigationHtml, place: str) -> str:
    root, route = html.navigation.root, html.navigation.route(place)
    return "".join(
        f'<li class="md-tabs__item{" md-tabs__item--active" * (route[:1] == (position,))}">'
        f'<a href="{html.href(root.children[position])}" class="md-tabs__link">'
        f"{escape(root.children[position].title)}</a></li>"
        for position in html.shown(root, route[0] if route else 0)
    )


def _steps(html: NavigationHtml, path: str) -> str:
    links = ""
    for by, rel, word, side in ((-1, "prev", "previous", "left"), (1, "next", "next", "right")):
        if entry := html.navigation.step(path, by):
            way, title = escape(html.words[word]), escape(entry.title)
            parts = (
                f'<div class="md-footer__button md-icon">{material.icon(f"material/arrow-{side}")}</div>',
                f'<div class="md-footer__title"><span class="md-footer__direction">{way}</span>'
                f'<div class="md-ellipsis">{title}</div></div>',
            )
            start = f'<a rel="{rel}" href="{html.href(entry)}" class="md-footer__link md-footer__link--{rel}"'
            links += f'{start} aria-label="{way}: {title}">{"".join(parts[::-by])}</a>'
    return links and f'<nav class="md-footer__inner md-grid" aria-label="{escape(html.words["footer"])}">{links}</nav>'


def _outline(document: Document, label: str) -> str:
    items: list[str] = []
    above: list[int] = []
    for section in document.sections[1 if document.starts_with_title else 0 :]:
        parents = [level for level in above if level < section.level]
        if not (section.title and section.anchor and len(parents) < _OUTLINE_DEPTH):
            continue
        if len(parents) < len(above):
            items.append(_closing(len(above) - len(parents)))
        elif above:
            items.append('<nav class="md-nav"><ul class="md-nav__list">')
        href = escape(Target("document", "", section.anchor).hash)
        items.append(f'<li class="md-nav__item"><a href="{href}" class="md-nav__link">{_ellipsis(section.title)}</a>')
        above = [*parents, section.level]
    if not items:
        return ""
    title = (
        f'<label class="md-nav__title" for="__toc"><span class="md-nav__icon md-icon"></span>{escape(label)}</label>'
    )
    inside = f'{title}<ul class="md-nav__list">{"".join(items)}{_closing(len(above))}</ul>'
    return f'<nav class="md-nav md-nav--secondary" aria-label="{escape(label)}">{inside}</nav>'


def _closing(levels: int) -> str:
    return "</li>" + "</ul></nav></li>" * (levels - 1)


def _ellipsis(text: str) -> str:
    return f'<span class="md-ellipsis">{escape(text)}</span>'
