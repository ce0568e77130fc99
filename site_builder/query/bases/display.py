"""The text of a value, as `toString` gives it."""

from collections.abc import Iterable
from datetime import datetime

from site_builder.query.bases.kinds import entries
from site_builder.query.bases.tags import Tag
from site_builder.query.bases.times import date_text
from site_builder.query.formats.dates import duration_text
from site_builder.query.run import Run
from site_builder.query.text_links import default_label
from site_builder.query.values import (
    DURATION_UNITS,
    Duration,
    File,
    Icon,
    Image,
    Link,
    Record,
    Regex,
    Value,
    WebLink,
    concatenated,
    number_text,
)

WORDING_STEPS = 50
"""Babel takes as long over a phrase as the evaluator over this many steps."""


def text_of(run: Run, value: Value) -> str:
    match value:
        case Tag():
            return str(value)
        case str():
            return value
        case bool():
            return "true" if value else "false"
        case int() | float():
            return number_text(value)
        case datetime():
            return date_text(value)
        case Duration():
            run.spend(WORDING_STEPS)
            # Only in its own units, or 45 days would turn into a month of four weeks and a rest.
            units = tuple(unit for unit in DURATION_UNITS if getattr(value, unit))
            return duration_text(value, run.language, units)
        case File():
            return value.path
        case Link():
            return _wikilink(run, value)
        case WebLink(url, display):
            return f"[{display}]({url})" if display else url
        case Image(source):
            return source.url if isinstance(source, WebLink) else source.path or source.name
        case Icon(name):
            return name
        case Regex(pattern, flags):
            return f"/{pattern}/{flags}"
        case list():
            return joined(run, value, ", ")
        case dict() | Record():
            return joined(run, (joined(run, pair, ": ") for pair in entries(value).items()), ", ")
    return ""


def joined(run: Run, values: Iterable[Value], separator: str) -> str:
    parts: list[str] = []
    size = -len(separator)
    for value in values:
        text = text_of(run, value)
        run.require_size(size := size + len(separator) + len(text))
        parts += (separator, text)
    return concatenated(parts[1:])


def _wikilink(run: Run, link: Link) -> str:
    """A wikilink in a text still shows as a link, and is then looked up from the vault's root."""
    shown = link.display or link.name
    if not link.path:
        return shown
    target = File(link.path).name
    if run.facts.link(target, None).path != link.path:
        target = link.path.removesuffix(".md")
    fragment = f"#{link.fragment}" if link.fragment else ""
    return f"[[{target}{fragment}{'' if shown == default_label(target, link.fragment) else f'|{shown}'}]]"
