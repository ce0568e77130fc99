"""Equality and order. As in JavaScript, a value equals the text that spells it."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from datetime import datetime
from itertools import chain
from typing import Any

from site_builder.query.bases.kinds import KINDS, flattened, is_empty, label, numeric
from site_builder.query.bases.tags import Tag, lineage, tag_key
from site_builder.query.bases.times import as_date, as_duration, date_text
from site_builder.query.values import Duration, File, Icon, Link, Value, WebLink, identity, number_text

_DIGITS = re.compile(r"[0-9]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_LONGEST_KEY = 1000


def equals(left: Value, right: Value) -> bool:
    if type(left) is str and type(right) is str:
        return left == right
    if left is None or right is None:
        return left is right
    if isinstance(left, Link | File) and isinstance(right, Link | File) and (left.path or right.path):
        return left.path == right.path
    if isinstance(left, Tag) or isinstance(right, Tag):
        if isinstance(left, str) and isinstance(right, str):
            return tag_key(left) == tag_key(right)
    elif isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equals, left, right))
    # A property may hold one value in one note, and a list of one in the next.
    if isinstance(left, list):
        return len(left) == 1 and equals(left[0], right)
    if isinstance(right, list):
        return len(right) == 1 and equals(left, right[0])
    if isinstance(left, str) is isinstance(right, str):
        return identity(left) == identity(right)
    if isinstance(left, datetime) or isinstance(right, datetime):
        return (pair := comparable(left, right)) is not None and pair[0] == pair[1]
    return left in _spellings(right) if isinstance(left, str) else right in _spellings(left)


def _spellings(value: Value) -> tuple[str, ...]:
    """The texts that equal a value that is no text."""
    if isinstance(value, Link):
        names = (value.name, value.name.rpartition("/")[2], value.path, value.path.removesuffix(".md"))
        return tuple(spelling for name in names if name for spelling in (name, f"[[{name}]]"))
    if isinstance(value, File):
        return (value.path,)
    if isinstance(value, WebLink):
        return (value.url,)
    if isinstance(value, datetime):
        return (date_text(value),)
    return (number_text(value),) if type(value) is int or type(value) is float else ()


def has_item(items: list[Any], wanted: Value) -> bool:
    """A list of tags also has those that its tags are nested in."""
    if isinstance(wanted, Link | File) and (path := wanted.path):
        # The commonest filter of all, `authors.contains(this)`, needs no more than the paths.
        return any([item.path == path if type(item) is Link else equals(item, wanted) for item in items])  # noqa: C419
    kinds = set(map(type, items))
    if isinstance(wanted, str) and kinds == {Tag}:
        return tag_key(wanted) in chain.from_iterable(map(lineage, items))
    if type(wanted) is str and kinds <= {str}:
        return wanted in items
    return wanted in Members(items)


class Members:
    """The items of a list, for asking after many values in linear time."""

    def __init__(self, items: Iterable[Value]) -> None:
        self._own: set[Hashable] = set()
        self._spellings: set[str] = set()
        self._tags: set[str] = set()
        for item in items:
            self._own.add(identity(item))
            if isinstance(item, Tag):
                self._tags |= lineage(item)
            else:
                self._spellings.update(_spellings(item))

    def __contains__(self, value: Value) -> bool:
        if not isinstance(value, str):
            return identity(value) in self._own or not self._own.isdisjoint(_spellings(value))
        if isinstance(value, Tag) and value.removeprefix("#") in self._own:
            return True
        return value in self._own or value in self._spellings or (bool(self._tags) and tag_key(value) in self._tags)


def comparable(left: Value, right: Value) -> tuple[Any, Any] | None:
    """The two as values of one type, for `<` and its like. None if they have no order."""
    if left is None or right is None:
        return None
    if isinstance(left, str) and isinstance(right, str):
        return left, right
    if isinstance(date := left if isinstance(left, datetime) else right, datetime) and (zone := date.tzinfo):
        first, second = as_date(left, zone), as_date(right, zone)
        return (first, second) if first and second else None
    pair = _magnitude(left), _magnitude(right)
    return None if None in pair else pair


def _magnitude(value: Value) -> float | None:
    if (number := numeric(value)) is not None:
        return number
    if isinstance(value, bool):
        return int(value)
    return duration.in_milliseconds if (duration := as_duration(value)) else None


def natural_key(text: str) -> str:
    """Blind to letter case and accents, and with `2` before `10`."""
    text = text[:_LONGEST_KEY].casefold()
    return _DIGITS.sub(_by_length, text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))


def _by_length(match: re.Match[str]) -> str:
    digits = match[0].lstrip("0")
    return f"0{chr(len(digits))}{digits}"


def sort_key(value: Value) -> tuple[tuple[int, Any], ...]:
    """Empty for an empty value. One value sorts among lists as a list of one would."""
    if not isinstance(value, list):
        return () if is_empty(value) else (_scalar_key(value),)
    return tuple([_scalar_key(each) for each in flattened(value) if not is_empty(each)])


def _scalar_key(value: Value) -> tuple[int, Any]:
    match value:
        case str():
            return 3, natural_key(value)
        case bool():
            return 0, value
        case int() | float():
            return 1, value
        case Duration():
            return 1, value.in_milliseconds
        case datetime():
            return 2, value
        case Link() | WebLink():
            return 3, natural_key(value.display or label(value))
        case File() | Icon():
            return 3, natural_key(value.name)
    return 4, KINDS.get(type(value), "")
