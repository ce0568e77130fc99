"""What Dataview makes of a value: its type, its truth, its place in order, and its text."""

import math
import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import Any
from urllib.parse import quote

from site_builder.query.errors import QueryError
from site_builder.query.values import (
    Duration,
    File,
    Icon,
    Image,
    Link,
    Markup,
    Record,
    Regex,
    Value,
    WebLink,
    as_markdown,
    concatenated,
    number_text,
)

_TYPE_NAMES: dict[type, str] = {
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    Markup: "string",
    datetime: "date",
    Duration: "duration",
    File: "link",
    Link: "link",
    list: "array",
    dict: "object",
    WebLink: "widget",
    Image: "widget",
    Icon: "widget",
    Regex: "widget",
}
_NULL, _ARRAY, _BOOLEAN, _DATE, _DURATION, _FUNCTION, _LINK, _NUMBER, _OBJECT, _STRING, _WIDGET = range(11)
"""After null, values of different types sort by the names of their types."""

_PUNCTUATION = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"
_ENDS_A_WIKILINK = re.compile(r"[\[\]|\n\r]")
_LONGEST_CACHED = 200
_LONGEST_TEXT = 5_000_000


class _Ranks(dict[int, str]):
    """For `str.translate`. Signs come before digits, and accents do not count."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _PUNCTUATION:
            self[code] = chr(1 + _PUNCTUATION.index(character))
        else:
            self[code] = (
                character if character.isalnum() else "" if unicodedata.combining(character) else f"/{character}"
            )
        return self[code]


_RANKS = _Ranks()


def type_name(value: Value) -> str:
    return _TYPE_NAMES.get(type(value)) or ("object" if isinstance(value, Record) else "function")


def is_true(value: Value) -> bool:
    return bool(value.in_milliseconds if type(value) is Duration else value)


def sort_key(value: Value) -> tuple[Any, ...]:
    """Hashable, and equal exactly for the values that Dataview's `=` holds equal."""
    match value:
        case str():
            return _STRING, _collated(value)
        case None:
            return (_NULL,)
        case bool():
            return _BOOLEAN, value
        case int() | float():
            return (_NUMBER, math.inf, "NaN") if math.isnan(value) else (_NUMBER, value)
        case datetime():
            return _DATE, value.timestamp()
        case Link():
            return _LINK, _collated(value.path or value.name.casefold()), value.fragment
        case list():
            return _ARRAY, *map(sort_key, value)
        case Duration():
            return _DURATION, value.in_milliseconds
        case File():
            return sort_key(value.link())
        case dict():
            names = tuple(sorted(value))
            return _OBJECT, "", names, *(sort_key(value[name]) for name in names)
        case Record():
            return _OBJECT, type(value).__name__, value.key
    return (_FUNCTION,) if callable(value) else (_WIDGET, repr(value))


def compare(first: Value, second: Value) -> int:
    left, right = sort_key(first), sort_key(second)
    return 0 if left == right else -1 if left < right else 1


def _collation(text: str) -> tuple[str, str, str, str]:
    """As a browser sorts in English: signs, digits, letters; then accents; then lower case before upper."""
    folded = unicodedata.normalize("NFKD", text).casefold()
    composed = unicodedata.normalize("NFC", text)
    return folded.translate(_RANKS), folded, composed.swapcase(), composed


_cached_collation = lru_cache(maxsize=1 << 15)(_collation)


def _collated(text: str) -> tuple[str, str, str, str]:
    return _cached_collation(text) if len(text) <= _LONGEST_CACHED else _collation(text)


def as_text(value: Value, language: str) -> str:
    """Markup if it holds any, or a link."""
    match value:
        case str():
            return value
        case None:
            return "-"
        case bool():
            return "true" if value else "false"
        case int() | float():
            return number_text(value)
        case datetime() | Duration():
            return _time_text(value, language)
        case Link():
            return _link_text(value)
        case File():
            return _link_text(value.link())
        case WebLink(url, display):
            address = url.replace(" ", "%20")
            return Markup(f"[{display or url}]({url})", f"[{as_markdown(display or url)}]({as_markdown(address)})")
        case list():
            return _joined(_inner_text(item, language) for item in value)
        case dict():
            entries = (concatenated((name, ": ", _inner_text(item, language))) for name, item in value.items())
            return concatenated(("{ ", _joined(entries), " }"))
        case Record():
            return as_text(plain_entries(value), language)
    return f"<{type_name(value)}>"


def plain_entries(record: Record) -> dict[str, Value]:
    """Without the records in it, which could bring in every item of a note once for each of them."""
    entries = ((name, record.get(name)) for name in record.names())
    return {name: value for name, value in entries if not _holds_record(value)}


def _holds_record(value: Value) -> bool:
    return any(map(_holds_record, value)) if isinstance(value, list) else isinstance(value, Record)


def _inner_text(value: Value, language: str) -> str:
    text = as_text(value, language)
    return concatenated(("[", text, "]")) if isinstance(value, list) else text


def _joined(texts: Iterable[str]) -> str:
    """Gives up early, since a list that is small to the evaluator can hold a long note many times."""
    parts: list[str] = []
    length = 0
    for text in texts:
        parts += ", ", text
        if (length := length + len(text)) > _LONGEST_TEXT:
            raise QueryError(f"a list or an object is over {_LONGEST_TEXT:,} characters as a text")
    return concatenated(parts[1:])


def _time_text(value: datetime | Duration, language: str) -> str:
    from site_builder.query.formats.dates import duration_text, format_luxon  # Babel is slow to import.

    if isinstance(value, Duration):
        return duration_text(value, language)
    has_time = value.hour or value.minute or value.second
    return format_luxon(value, "h:mm a - MMMM dd, yyyy" if has_time else "MMMM dd, yyyy", language)


def _link_text(link: Link) -> Markup:
    label = link.display or link.name
    target = f"{link.path or link.name}{'#' if link.fragment else ''}{link.fragment}"
    mark = "!" if link.is_embed else ""
    text = f"{mark}[[{target}|{label}]]"
    if not link.path:
        return Markup(text, as_markdown(label))
    if not _ENDS_A_WIKILINK.search(target + label):
        return Markup(text)
    escaped = "".join(each if each.isalnum() else f"&#{ord(each)};" for each in " ".join(label.split()))
    return Markup(text, f"{mark}[{escaped}]({quote(link.path)}#{quote(link.fragment)})")
