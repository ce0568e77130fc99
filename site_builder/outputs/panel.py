"""The panel of properties under a page's title: on the site, in the reader and in the editor's preview."""

from collections.abc import Iterable, Sequence
from html import escape

from site_builder.neutral import SCHEME, UrlOf, relink_html, target_of
from site_builder.outputs.wording import words_for
from site_builder.snapshot.model import Property, Span
from site_builder.snapshot.panel import text_of

_END_OF_TITLE = "</h1>"


def panel_html(rows: Sequence[Property], url_of: UrlOf, language: str) -> str:
    """Empty if there are no rows."""
    if not rows:
        return ""
    summary = f"<summary>{words_for(language)['properties']}</summary>"
    html = f'<details class="note-properties" open>{summary}<dl>\n{"".join(map(_row, rows))}</dl></details>'
    return relink_html(html, url_of)


def under_title(panel: str, body: str, *, starts_with_title: bool) -> tuple[str, str]:
    """What goes above the article, and what goes in it. The panel is in it only if the title is too."""
    if panel and starts_with_title and _END_OF_TITLE in body:
        return "", body.replace(_END_OF_TITLE, _END_OF_TITLE + panel, 1)
    return panel, body


class Shown:
    """What a panel shows already, so that the foot of the page need not repeat it."""

    def __init__(self, rows: Sequence[Property]) -> None:
        self._rows = {row.name.lower(): row for row in rows if row.values}

    def has(self, name: str) -> bool:
        return name in self._rows

    def others(self, name: str, paths: Iterable[str]) -> list[str]:
        """Those of the documents or tags that the property of this name does not link to."""
        spans = (span for value in self._rows[name].values for span in value) if self.has(name) else ()
        linked = {target_of(span.url).path.casefold() for span in spans if _is_neutral(span)}
        return [path for path in paths if path.casefold() not in linked]


def _row(row: Property) -> str:
    values = " ".join(_value(row, value) for value in row.values)
    return f'<div data-type="{row.type}"><dt>{escape(row.name)}</dt> <dd>{values}</dd></div>\n'


def _value(row: Property, value: tuple[Span, ...]) -> str:
    text = text_of(value)
    if row.type == "checkbox":
        return f'<input type="checkbox" aria-label="{escape(row.name)}" disabled{" checked" if text == "true" else ""}>'
    if row.type in ("date", "datetime"):
        shown = "".join(_span(Span(span.text.replace("T", " "), span.url)) for span in value)
        return f'<time datetime="{escape(text)}">{shown}</time>'
    return f'<span dir="auto">{"".join(map(_span, value))}</span>'


def _span(span: Span) -> str:
    if not span.url:
        return escape(span.text)
    kind = "internal-link" if _is_neutral(span) else "external-link"
    return f'<a class="{kind}" href="{escape(span.url)}">{escape(span.text)}</a>'


def _is_neutral(span: Span) -> bool:
    return span.url.startswith(f"{SCHEME}:")
