"""The navigation's markup, which site.js also draws. As a template it took longer than the rest of a page."""

from functools import lru_cache
from html import escape

from site_builder.outputs.navigation import Entry

_NO_PAGE = "?"
"""No page has this URL, so every folder is drawn closed."""


def tree_html(entries: tuple[Entry, ...], root: str, current: str | None) -> str:
    """The folders that hold the current page are open. With no current page, all are."""
    return f"<ul>{''.join([_item(entry, root, current) for entry in entries])}</ul>"


def _item(entry: Entry, root: str, current: str | None) -> str:
    if current is not None and len(entry.children) <= 1:
        html, urls = _elsewhere(entry, root)
        if current not in urls:
            return html
    return _drawn(entry, root, current)


@lru_cache(maxsize=4096)  # Neighbouring pages show nearly the same entries.
def _elsewhere(entry: Entry, root: str) -> tuple[str, frozenset[str | None]]:
    """An entry as any page outside it shows it, and the pages inside."""
    return _drawn(entry, root, _NO_PAGE), frozenset(page.url for page in entry.pages())


def _drawn(entry: Entry, root: str, current: str | None) -> str:
    label = _label(entry.title, entry.url, root, entry.url == current)
    if not entry.children:
        return f"<li>{label}</li>"
    state = " open" if current is None or any(page.url == current for page in entry.pages()) else ""
    return f"<li><details{state}><summary>{label}</summary>{tree_html(entry.children, root, current)}</details></li>"


def _label(title: str, url: str | None, root: str, is_current: bool) -> str:
    if url is None:
        return f"<span>{escape(title)}</span>"
    mark = ' aria-current="page"' if is_current else ""
    return f'<a href="{escape(root + url)}"{mark}>{escape(title)}</a>'
