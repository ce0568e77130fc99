"""Reads a date that is written in a format of Luxon's tokens."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from site_builder.query.errors import QueryError
from site_builder.query.formats import locales
from site_builder.query.formats.dates import require_short_format
from site_builder.query.formats.luxon_tokens import MACROS, WIDTHS, macro_pattern, runs
from site_builder.query.run import Run

_MOST_READINGS = 2000
_LAST_YEAR_OF_THIS_CENTURY = 60


class _Field(NamedTuple):
    name: str
    pattern: str
    read: Callable[[str], Any] = int
    readings: int = 1
    """In how many ways it can match at one place. Their product bounds the work of a match that fails."""


def _digits(name: str, least: int, most: int, read: Callable[[str], int] = int) -> _Field:
    return _Field(name, f"[0-9]{{{least},{most}}}", read, most - least + 1)


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if year > 99 else year + (1900 if year > _LAST_YEAR_OF_THIS_CENTURY else 2000)


def _milliseconds(fraction: str) -> int:
    return int(fraction.ljust(3, "0")[:3])


def _offset(text: str) -> tzinfo:
    digits = text[1:].replace(":", "") or "0"
    hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
    return timezone((-1 if text[0] == "-" else 1) * timedelta(hours=hours, minutes=minutes))


def _named_zone(name: str) -> tzinfo:
    if name.lower() == "localtime":
        raise ValueError("It would be the zone of the machine.")
    return ZoneInfo(name)


_UNITS = {"M": "month", "L": "month", "d": "day", "H": "hour", "h": "hour", "m": "minute", "s": "second"}
_FIELDS = {
    **{
        letter * count: _digits(name, count, 2)
        for letter, name in (_UNITS | {"q": "quarter", "W": "week"}).items()
        for count in (1, 2)
    },
    **dict.fromkeys(("E", "c"), _digits("weekday", 1, 1)),
    **dict.fromkeys(("Z", "ZZ", "ZZZ"), _Field("zone", "Z|[+-][0-9]{1,2}(?::?[0-9]{2})?", _offset, 4)),
    "z": _Field("zone", "[A-Za-z][A-Za-z0-9_+/-]{0,40}+", _named_zone),
    "y": _digits("year", 1, 6),
    "yy": _digits("year", 2, 4, _full_year),
    "yyyy": _digits("year", 4, 4),
    "yyyyy": _digits("year", 4, 6),
    "yyyyyy": _digits("year", 6, 6),
    "kk": _digits("week_year", 2, 4, _full_year),
    "kkkk": _digits("week_year", 4, 4),
    "o": _digits("ordinal", 1, 3),
    "ooo": _digits("ordinal", 3, 3),
    "S": _digits("millisecond", 1, 3),
    "SSS": _digits("millisecond", 3, 3),
    "u": _digits("millisecond", 1, 9, _milliseconds),
    "uu": _digits("millisecond", 1, 2, _milliseconds),
    "uuu": _digits("millisecond", 1, 1, _milliseconds),
}


def parse_formatted(text: str, pattern: str, run: Run) -> datetime | None:
    """Units that are larger than any in the format are today's. Names are in the site's language, or in English."""
    for language in dict.fromkeys((run.language, "en")):
        expression, fields = _reader(pattern, language)
        if found := expression.fullmatch(text.strip()):
            try:
                parts = {field.name: field.read(part) for field, part in zip(fields, found.groups(), strict=True)}
                return _moment(parts, run)
            except (ValueError, OverflowError, LookupError, OSError):
                return None
    return None


@lru_cache(maxsize=256)
def _reader(pattern: str, language: str) -> tuple[re.Pattern[str], list[_Field]]:
    require_short_format(pattern)
    parts = list(_parts(pattern.strip(), language))
    fields = [part for part in parts if isinstance(part, _Field)]
    if prod(field.readings for field in fields) > _MOST_READINGS:
        raise QueryError("the format of date() has too many parts of no fixed width; use `dd` for `d`, and so on")
    source = "".join(f"({part.pattern})" if isinstance(part, _Field) else _literal(part) for part in parts)
    return re.compile(source, re.IGNORECASE), fields


def _literal(text: str) -> str:
    """Any white space stands for any other."""
    return r"(?:\s++|(?<=\s))".join(map(re.escape, re.split(r"\s+", text)))


def _parts(pattern: str, language: str) -> Iterator[_Field | str]:
    for token, is_quoted in runs(pattern):
        width = WIDTHS.get(len(token))
        context: locales.Context = "stand-alone" if token[:1] in "Lc" else "format"
        if is_quoted:
            yield token
        elif token in MACROS:
            yield from _parts(macro_pattern(token, language), language)
        elif width and token[0] in "ML":
            yield _names("month", locales.month_names(language, width, context))
        elif width and token[0] in "Ec":
            yield _names("weekday", locales.weekday_names(language, width, context))
        elif token == "a":
            yield _names("half", locales.halves_of_day(language))
        else:
            yield _FIELDS.get(token, token)


def _names(field: str, names: Sequence[str]) -> _Field:
    """Each stands for its place in the list, from 1."""
    numbers = {name.lower(): number for number, name in enumerate(names, 1)}
    pattern = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))
    return _Field(field, f"(?>{pattern})", lambda name: numbers[name.lower()])


def _moment(parts: dict[str, Any], run: Run) -> datetime:
    day, hour = _day(parts, run), parts.get("hour", 0)
    if "half" in parts and hour <= 12:
        hour = hour % 12 + 12 * (parts["half"] - 1)
    time = hour, parts.get("minute", 0), parts.get("second", 0), parts.get("millisecond", 0) * 1000
    return datetime(day.year, day.month, day.day, *time, parts.get("zone", run.zone)).astimezone(run.zone)


def _day(parts: dict[str, Any], run: Run) -> date:
    if "quarter" in parts:
        parts.setdefault("month", parts["quarter"] * 3 - 2)
    if {"week_year", "week"} & parts.keys() or parts.keys() & {"weekday", "year", "month", "day"} == {"weekday"}:
        # `yyyy-'W'WW` is a common way to name weekly notes, although Luxon wants `kkkk`.
        year = parts.get("week_year") or parts.get("year") or run.facts.today().isocalendar().year
        week = parts.get("week", 1 if "week_year" in parts else None)
        return date.fromisocalendar(
            year, run.facts.today().isocalendar().week if week is None else week, parts.get("weekday", 1)
        )
    numbers, is_below_given = [], False
    for unit in ("year", "ordinal") if "ordinal" in parts else ("year", "month", "day"):
        is_below_given |= unit in parts
        numbers.append(parts.get(unit, 1) if is_below_given else getattr(run.facts.today(), unit))
    day = date(*numbers) if len(numbers) == 3 else date(numbers[0], 1, 1) + timedelta(days=numbers[1] - 1)
    if day.year != numbers[0] or parts.get("weekday", day.isoweekday()) != day.isoweekday():
        raise ValueError("The parts contradict each other.")
    return day
