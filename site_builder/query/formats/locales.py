"""The names and patterns of the site's language. Babel is slow to import, and so each use imports it."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from babel import Locale

Width = Literal["narrow", "short", "abbreviated", "wide"]
Context = Literal["format", "stand-alone"]
Length = Literal["short", "medium", "long", "full"]


@lru_cache(maxsize=32)
def locale(language: str) -> "Locale":
    """Without its region if Babel does not know that, and English if it does not know the language."""
    from babel import Locale, UnknownLocaleError

    for code in (language, language.partition("-")[0]):
        try:
            return Locale.parse(code, sep="-")
        except (UnknownLocaleError, ValueError):
            continue
    return Locale("en")


@lru_cache(maxsize=256)
def month_names(language: str, width: Width, context: Context = "format") -> tuple[str, ...]:
    names = locale(language).months[context][width]
    return tuple(names[month] for month in range(1, 13))


@lru_cache(maxsize=256)
def weekday_names(language: str, width: Width, context: Context = "format") -> tuple[str, ...]:
    """From Monday."""
    names = locale(language).days[context][width]
    return tuple(names[day] for day in range(7))


@lru_cache(maxsize=32)
def halves_of_day(language: str) -> tuple[str, str]:
    names = locale(language).day_periods["format"]["abbreviated"]
    return names.get("am", "AM"), names.get("pm", "PM")


def era_name(language: str, width: Width) -> str:
    return str(locale(language).eras[width][1])


@lru_cache(maxsize=32)
def week_rule(language: str) -> tuple[int, int]:
    """The day that weeks start on, from Monday, and how many days of a year its first week has at least."""
    from babel.core import get_global

    place = locale(language)
    if not place.territory:
        place = locale(get_global("likely_subtags").get(place.language, language).replace("_", "-"))
    return place.first_week_day, place.min_week_days


def local_weekday(moment: datetime, language: str) -> int:
    """From 0."""
    return (moment.weekday() - week_rule(language)[0]) % 7


def local_week(moment: datetime, language: str) -> tuple[int, int]:
    """The year that the week belongs to, and its number there."""
    deciding_day = moment + timedelta(days=7 - week_rule(language)[1] - local_weekday(moment, language))
    return deciding_day.year, (deciding_day.timetuple().tm_yday - 1) // 7 + 1


def date_pattern(language: str, length: Length) -> str:
    """In CLDR's syntax, as are the other patterns. Even the short one has the whole year."""
    place = locale(language)
    return str((place.datetime_skeletons["yMd"] if length == "short" else place.date_formats[length]).pattern)


def time_pattern(language: str, length: Length) -> str:
    return str(locale(language).time_formats[length].pattern)


def joined_patterns(language: str, length: Length, date: str, time: str) -> str:
    return str(locale(language).datetime_formats[length]).replace("{1}", date).replace("{0}", time)


def formatted(moment: datetime, pattern: str, language: str) -> str:
    from babel.dates import DateTimeFormat, tokenize_pattern

    fields, parts = DateTimeFormat(moment, locale(language)), []
    for _, token in tokenize_pattern(pattern):
        if isinstance(token, str):
            parts.append(token)
        elif token[0] == "z":
            parts.append(zone_name(moment, language, is_long=token[1] == 4))
        else:
            parts.append(fields[token[0] * token[1]])
    # Browsers write a plain space before "PM", and queries compare with that.
    return "".join(parts).replace("\u202f", " ")


def offset_text(moment: datetime, separator: str = ":", *, is_narrow: bool = False) -> str:
    """`+05:30`, or if narrow `+5:30` and `+5`."""
    offset = (moment.utcoffset() or timedelta()).total_seconds()
    sign, (hours, minutes) = "-" if offset < 0 else "+", divmod(int(abs(offset)) // 60, 60)
    if is_narrow:
        return f"{sign}{hours}{separator}{minutes:02}" if minutes else f"{sign}{hours}"
    return f"{sign}{hours:02}{separator}{minutes:02}"


def zone_name(moment: datetime, language: str, *, is_long: bool) -> str:
    """`EDT` or `Eastern Daylight Time`, and `GMT+8` where the language has no name."""
    from babel.dates import get_timezone_name

    if not is_long and moment.tzname() == "UTC":
        return "UTC"
    name = get_timezone_name(moment, "long" if is_long else "short", locale=locale(language))
    return f"GMT{offset_text(moment, is_narrow=not is_long)}" if name[-1:].isdigit() else name
