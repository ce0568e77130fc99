"""The navigation's markup, which site.js also draws. As a template it took longer than the rest of a page."""

from html import escape

from site_builder.outputs.navigation import Entry


def tree_html(entries: tuple[Entry, ...], root: str, current: str | None) -> str:
    """The folders that hold the current page are open. With no current page, all are."""
    return f"<ul>{''.join(_item(entry, root, current) for entry in entries)}</ul>"


def _item(entry: Entry, root: str, current: str | None) -> str:
    if entry.url is None:
        label = f"<span>{escape(entry.title)}</span>"
    else:
        mark = ' aria-current="page"' if entry.url == current else ""
        label = f'<a href="{escape(root + entry.url)}"{mark}>{escape(entry.title)}</a>'
    if not entry.children:
        return f"<li>{label}</li>"
    state = " open" if current is None or any(page.url == current for page in entry.pages()) else ""
    return f"<li><details{state}><summary>{label}</summary>{tree_html(entry.children, root, current)}</details></li>"
