"""What the tokens of Luxon, and so of Dataview, stand for."""

import math
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from operator import attrgetter

from site_builder.query.formats import locales
from site_builder.query.formats.locales import Context, Length, Width

Token = Callable[[datetime, str], str]
"""Given a date and the site's language."""

_RUN = re.compile(r"'([^']*)'?|(.)\2*", re.DOTALL)
_LENGTHS: tuple[Length, ...] = ("short", "medium", "long", "full")
WIDTHS: dict[int, Width] = {3: "abbreviated", 4: "wide", 5: "narrow"}
"""Of a name, by how often its letter is repeated."""


def runs(pattern: str) -> Iterator[tuple[str, bool]]:
    """Each run of one character and each quoted text, with whether it is quoted."""
    for found in _RUN.finditer(pattern):
        yield (found[0], False) if found[2] else ("'" if found[0] == "''" else found[1], True)


def padded(number: Callable[[datetime], int], width: int) -> Token:
    return lambda moment, _: str(number(moment)).zfill(width)


def month_name(width: Width, context: Context = "format") -> Token:
    return lambda moment, language: locales.month_names(language, width, context)[moment.month - 1]


def weekday_name(width: Width, context: Context = "format") -> Token:
    return lambda moment, language: locales.weekday_names(language, width, context)[moment.weekday()]


def macro_pattern(token: str, language: str) -> str:
    """The CLDR pattern of one of `MACROS`."""
    letter, length = token[0], _LENGTHS[len(token) - 1]
    if letter == "D":
        return locales.date_pattern(language, length)
    if letter == "t":
        return locales.time_pattern(language, length)
    if letter == "T":
        return ("HH:mm", "HH:mm:ss", "HH:mm:ss z", "HH:mm:ss zzzz")[len(token) - 1]
    time = locales.time_pattern(language, length if len(token) > 2 else "medium")
    if letter == "f":
        time = re.sub(r"[:.]ss| ?ss?[秒초]", "", time)
    return locales.joined_patterns(language, length, locales.date_pattern(language, length), time)


def _macro(token: str) -> Token:
    return lambda moment, language: locales.formatted(moment, macro_pattern(token, language), language)


MACROS = frozenset(letter * count for letter in "DtTfF" for count in range(1, 5))

_NUMBERS: list[tuple[str, Callable[[datetime], int]]] = [
    ("S SSS", lambda moment: moment.microsecond // 1000),
    ("s ss", attrgetter("second")),
    ("m mm", attrgetter("minute")),
    ("h hh", lambda moment: moment.hour % 12 or 12),
    ("H HH", attrgetter("hour")),
    ("d dd", attrgetter("day")),
    ("c E", lambda moment: moment.isoweekday()),
    ("L LL M MM", attrgetter("month")),
    ("y yyyy yyyyyy", attrgetter("year")),
    ("yy", lambda moment: moment.year % 100),
    ("kk", lambda moment: moment.isocalendar().year % 100),
    ("kkkk", lambda moment: moment.isocalendar().year),
    ("W WW", lambda moment: moment.isocalendar().week),
    ("o ooo", lambda moment: moment.timetuple().tm_yday),
    ("q qq", lambda moment: (moment.month + 2) // 3),
    ("X", lambda moment: math.floor(moment.timestamp())),
    ("x", lambda moment: round(moment.timestamp() * 1000)),
]

TOKENS: dict[str, Token] = {
    **{token: padded(number, len(token)) for tokens, number in _NUMBERS for token in tokens.split()},
    **{"M" * count: month_name(width) for count, width in WIDTHS.items()},
    **{"L" * count: month_name(width, "stand-alone") for count, width in WIDTHS.items()},
    **{"E" * count: weekday_name(width) for count, width in WIDTHS.items()},
    **{"c" * count: weekday_name(width, "stand-alone") for count, width in WIDTHS.items()},
    **{token: _macro(token) for token in MACROS},
    "u": padded(lambda moment: moment.microsecond // 1000, 3),
    "uu": padded(lambda moment: moment.microsecond // 10_000, 2),
    "uuu": padded(lambda moment: moment.microsecond // 100_000, 1),
    "a": lambda moment, language: locales.halves_of_day(language)[moment.hour >= 12],
    "G": lambda _, language: locales.era_name(language, "abbreviated"),
    "GG": lambda _, language: locales.era_name(language, "wide"),
    "GGGGG": lambda _, language: locales.era_name(language, "narrow"),
    "n": lambda moment, language: str(locales.local_week(moment, language)[1]),
    "nn": lambda moment, language: f"{locales.local_week(moment, language)[1]:02}",
    "ii": lambda moment, language: f"{locales.local_week(moment, language)[0] % 100:02}",
    "iiii": lambda moment, language: f"{locales.local_week(moment, language)[0]:04}",
    "Z": lambda moment, _: locales.offset_text(moment, is_narrow=True),
    "ZZ": lambda moment, _: locales.offset_text(moment),
    "ZZZ": lambda moment, _: locales.offset_text(moment, ""),
    "ZZZZ": lambda moment, language: locales.zone_name(moment, language, is_long=False),
    "ZZZZZ": lambda moment, language: locales.zone_name(moment, language, is_long=True),
    "z": lambda moment, _: str(moment.tzinfo),
}
