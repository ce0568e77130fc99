"""A document's properties for programs: values of their own types, with links in Markdown."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from typing import Any
from urllib.parse import quote

from site_builder.neutral import SCHEME, UrlOf, target_of
from site_builder.outputs.markdown_text import escaped, link_text
from site_builder.snapshot.model import Document, Property, Span
from site_builder.snapshot.panel import panel_of, text_of

# More digits would not survive a reader that holds numbers as doubles.
_NUMBER = re.compile(r"(?=.{1,15}$)-?(?:0|[1-9][0-9]*)(\.[0-9]+)?")
_ENDS_A_LINK = re.compile(r"[\s()<>\\]")


def property_values(document: Document, url_of: UrlOf) -> dict[str, Any]:
    """By name. An empty one is None, or an empty list. A nested one keeps its shape, with links as their labels."""
    values: dict[str, Any] = {}
    for row in panel_of(document):
        stored, items = document.properties.get(row.name), [_typed(row, value, url_of) for value in row.values]
        if _is_nested(stored):
            values[row.name] = stored
        else:
            values[row.name] = items if row.type in ("list", "tags") or len(items) > 1 else next(iter(items), None)
    return values


def property_list(rows: Iterable[Property], url_of: UrlOf) -> str:
    """As a Markdown list, with a line for each row that is not empty."""

    def item(value: tuple[Span, ...]) -> str:
        return "".join(_link(span, url_of) if span.url else escaped(span.text) for span in value)

    lines = (f"- {link_text(row.name)}: {', '.join(map(item, row.values))}" for row in rows if row.values)
    return "\n".join(" ".join(line.split()) for line in lines)


def _is_nested(value: object) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(v, dict | list) for v in value))


def _typed(row: Property, value: tuple[Span, ...], url_of: UrlOf) -> object:
    text = text_of(value)
    if row.type == "checkbox":
        return text == "true"
    if row.type == "tags":
        return text.removeprefix("#")
    if row.type == "number" and (number := _NUMBER.fullmatch(text)):
        return float(text) if number[1] else int(text)
    if row.type == "date":
        with suppress(ValueError):
            return date.fromisoformat(text)
    return "".join(span.text if span.url in ("", span.text) else _link(span, url_of) for span in value)


def _link(span: Span, url_of: UrlOf) -> str:
    url = url_of(target_of(span.url)) if span.url.startswith(f"{SCHEME}:") else span.url
    return f"[{link_text(span.text)}]({_ENDS_A_LINK.sub(lambda found: quote(found[0]), url)})"
