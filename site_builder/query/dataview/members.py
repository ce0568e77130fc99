"""`value.name` and `value[index]`."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from operator import attrgetter

from site_builder.query.dataview.durations import in_unit
from site_builder.query.dataview.pages import Pages
from site_builder.query.dataview.semantics import type_name
from site_builder.query.errors import WrongValue
from site_builder.query.values import DURATION_UNITS, Duration, Link, Record, Value, is_number

_DATE_PARTS: dict[str, Callable[[datetime], int]] = {
    **{name: attrgetter(name) for name in ("year", "month", "day", "hour", "minute", "second")},
    "millisecond": lambda date: date.microsecond // 1000,
    "weekday": datetime.isoweekday,
    # Despite their names, these are the week of the year and the week of the month.
    "weekyear": lambda date: date.isocalendar().week,
    "week": lambda date: date.day // 7 + 1,
}
_DURATION_UNITS = {spelling: unit for unit in DURATION_UNITS for spelling in (unit, unit[:-1])}


def member(value: Value, name: str, pages: Pages) -> Value:
    """A link gives the field of its note, and a list that of each of its items."""
    match value:
        case None:
            return None
        case dict() | Record():
            return value.get(name)
        case list():
            found = []
            for item in value:
                with suppress(WrongValue):
                    found.append(member(item, name, pages))
            return found
        case datetime():
            return _DATE_PARTS[name](value) if name in _DATE_PARTS else None
        case Link():
            return page.get(name) if (page := pages.linked(value)) else None
        case Duration():
            return in_unit(value, _DURATION_UNITS[name]) if name in _DURATION_UNITS else None
        case str():
            raise WrongValue("a text has no fields; only an object, a link, a date or a duration has")
    return None


def indexed(value: Value, index: Value, pages: Pages) -> Value:
    if isinstance(index, str):
        return member(value, str(index), pages)
    if index is None:
        return None
    if not is_number(index):
        raise WrongValue(f"an index must be a text or a number, not of the type {type_name(index)}")
    if isinstance(value, list | str):
        return value[index] if isinstance(index, int) and 0 <= index < len(value) else None
    if type_name(value) in ("object", "link", "date", "duration"):
        raise WrongValue(f"a value of the type {type_name(value)} has no numbered items")
    return None
