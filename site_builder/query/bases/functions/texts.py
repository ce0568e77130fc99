"""Functions of texts and regular expressions, and those that make HTML and icons."""

import html
import re
from collections.abc import Iterator

from site_builder.query import patterns
from site_builder.query.bases.comparing import equals
from site_builder.query.bases.display import text_of
from site_builder.query.bases.functions.registry import function, method
from site_builder.query.bases.kinds import flattened, label
from site_builder.query.run import Run
from site_builder.query.values import File, Icon, Link, Markup, Regex, Value, WebLink

_WORD_START = re.compile(r"(?<!\S)([^\w\s]*+)(\w)")
_HTML_OR_MARKDOWN = re.compile(r"(<[^<>]*+>|&#?\w++;)|[\\`*_\[\]$~=%#^!\n]")
_LONGEST_ICON = 100
_CHARACTERS_PER_STEP = 100


def _text(run: Run, value: Value) -> str:
    return label(value) if isinstance(value, Link | WebLink) else text_of(run, value)


@method("contains", "string", "link")
def _contains(run: Run, owner: str | Link | WebLink, wanted: Value) -> bool:
    """One link, where other notes have a list of them, contains what it leads to."""
    if type(owner) is str and type(wanted) is str:
        return wanted in owner
    if wanted is None or isinstance(wanted, Link | File):
        return equals(owner, wanted)
    return _text(run, wanted) in _text(run, owner) or equals(owner, wanted)


def _searches(run: Run, owner: str | Link | WebLink, wanted: tuple[Value, ...]) -> Iterator[bool]:
    steps = len(owner if isinstance(owner, str) else label(owner)) // _CHARACTERS_PER_STEP
    for each in flattened(wanted):
        run.spend(steps)
        yield _contains(run, owner, each)


@method("containsAll", "string", "link")
def _contains_all(run: Run, owner: str | Link | WebLink, first: Value, *others: Value) -> bool:
    return all(_searches(run, owner, (first, *others)))


@method("containsAny", "string", "link")
def _contains_any(run: Run, owner: str | Link | WebLink, first: Value, *others: Value) -> bool:
    return any(_searches(run, owner, (first, *others)))


@method("startsWith", "string")
def _starts_with(run: Run, text: str, start: Value) -> bool:
    return start is not None and text.startswith(_text(run, start))


@method("endsWith", "string")
def _ends_with(run: Run, text: str, end: Value) -> bool:
    return end is not None and text.endswith(_text(run, end))


@method("lower", "string")
def _lower(run: Run, text: str) -> str:
    return text.lower()


@method("upper", "string")
def _upper(run: Run, text: str) -> str:
    return text.upper()


@method("title", "string")
def _title(run: Run, text: str) -> str:
    return _WORD_START.sub(lambda match: match[1] + match[2].upper(), str(text))


@method("trim", "string")
def _trim(run: Run, text: str) -> str:
    return text.strip()


@method("repeat", "string")
def _repeat(run: Run, text: str, count: float | None) -> str:
    times = int(count or 0)
    run.require_size(len(text) * times)
    return str(text) * times


@method("replace", "string")
def _replace(run: Run, text: str, pattern: Value, replacement: Value) -> str:
    new = str(text_of(run, replacement))
    if isinstance(pattern, Regex):
        return patterns.replace(run, pattern, text, new)
    if pattern is None:
        return text
    old = _text(run, pattern)
    run.require_size(len(text) + text.count(old) * (len(new) - len(old)))
    return text.replace(old, new)


@method("split", "string")
def _split(run: Run, text: str, separator: Value, count: float | None = None) -> list[str]:
    if isinstance(separator, Regex):
        parts = patterns.split(run, separator, text)
    else:
        parts = str(text).split(between) if (between := _text(run, separator)) else list(text)
    return parts if count is None or count < 0 else parts[: int(count)]


@method("matches", "regexp")
def _matches(run: Run, regex: Regex, value: Value) -> bool:
    return value is not None and patterns.matches(run, regex, _text(run, value))


@function("escapeHTML")
def _escape_html(run: Run, value: Value) -> str | None:
    return None if value is None else html.escape(text_of(run, value)).replace("&#x27;", "&#39;")


@function("html")
def _html(run: Run, value: Value) -> Markup | None:
    """Markup is rendered as Markdown, so what would be Markdown between the tags is escaped."""
    if value is None:
        return None
    text = str(text_of(run, value))
    return Markup(text, _HTML_OR_MARKDOWN.sub(lambda match: match[1] or f"&#{ord(match[0])};", text))


@function("icon")
def _icon(run: Run, name: Value) -> Icon | None:
    text = _text(run, name).strip().removeprefix("lucide-")
    return Icon(text[:_LONGEST_ICON]) if text else None
