"""Writing dates and durations in the site's language."""

import math
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Literal

from dateutil.relativedelta import relativedelta

from site_builder.query.errors import QueryError, WrongValue
from site_builder.query.formats import luxon_tokens, moment_tokens
from site_builder.query.formats.duration_units import in_units
from site_builder.query.formats.locales import locale
from site_builder.query.formats.luxon_tokens import Token
from site_builder.query.values import DURATION_UNITS, Duration

_LONGEST_FORMAT = 200
_DAYS_IN_MONTH = 365.2425 / 12

_Unit = Literal["second", "minute", "hour", "day", "month", "year"]
_SHORT_UNITS: tuple[tuple[_Unit, float, float], ...] = (
    ("second", 1, 45),
    ("minute", 60, 45),
    ("hour", 3600, 22),
    ("day", 86_400, 26),
)
"""Each unit, its seconds, and the count at which Moment turns to the next."""


def format_luxon(moment: datetime, pattern: str, language: str) -> str:
    return "".join([part if isinstance(part, str) else part(moment, language) for part in _luxon_parts(pattern)])


def format_moment(moment: datetime, pattern: str, language: str) -> str:
    return "".join([part if isinstance(part, str) else part(moment, language) for part in _moment_parts(pattern)])


def require_short_format(pattern: str) -> None:
    if len(pattern) > _LONGEST_FORMAT:
        raise QueryError(f"the format of a date or a duration is over {_LONGEST_FORMAT} characters; shorten it")


@lru_cache(maxsize=256)
def _luxon_parts(pattern: str) -> list[str | Token]:
    require_short_format(pattern)
    return _parts(luxon_tokens.runs(pattern), luxon_tokens.TOKENS)


@lru_cache(maxsize=256)
def _moment_parts(pattern: str) -> list[str | Token]:
    require_short_format(pattern)
    return _parts(moment_tokens.runs(pattern or "YYYY-MM-DDTHH:mm:ssZ"), moment_tokens.TOKENS)


def _parts(runs: Iterable[tuple[str, bool]], tokens: dict[str, Token]) -> list[str | Token]:
    return [text if is_literal else tokens.get(text, text) for text, is_literal in runs]


def relative(moment: datetime, now: datetime, language: str) -> str:
    """`3 days ago` or `in an hour`, in the unit that Moment's `fromNow` chooses."""
    seconds = moment.timestamp() - now.timestamp()
    for unit, length, limit in _SHORT_UNITS:
        if (count := math.floor(abs(seconds) / length + 0.5)) < limit:
            return _relative(unit, max(count, 1), seconds > 0, language)
    span = relativedelta(max(moment, now), min(moment, now))
    months = span.years * 12 + span.months + (span.days + span.hours / 24 + span.minutes / 1440) / _DAYS_IN_MONTH
    if months < 10.5:
        return _relative("month", math.floor(months + 0.5), seconds > 0, language)
    return _relative("year", math.floor(months / 12 + 0.5), seconds > 0, language)


@lru_cache(maxsize=1024)
def _relative(unit: _Unit, count: int, is_future: bool, language: str) -> str:
    from babel.dates import TIMEDELTA_UNITS, format_timedelta

    if locale(language).language == "en" and (unit == "second" or count == 1):
        words = {"second": "a few seconds", "hour": "an hour"}.get(unit, f"a {unit}")
        return f"in {words}" if is_future else f"{words} ago"
    delta = timedelta(seconds=dict(TIMEDELTA_UNITS)[unit] * (count if is_future else -count))
    return format_timedelta(delta, granularity=unit, threshold=math.inf, add_direction=True, locale=locale(language))


@lru_cache(maxsize=4096)
def duration_text(duration: Duration, language: str, units: tuple[str, ...] = DURATION_UNITS) -> str:
    """`1 day, 3 hours`. With all the units, four weeks are shown as a month, as in Dataview."""
    from babel.lists import format_list
    from babel.units import format_unit

    if not abs(duration.in_milliseconds) < 1e21:
        raise WrongValue("a duration is too long to be shown")
    rounded = {unit: round(amount, 3) for unit, amount in in_units(duration, units).items()}
    amounts = {unit: amount for unit, amount in rounded.items() if amount} or {"seconds": 0}
    place = locale(language)
    parts = [
        format_unit(int(amount) if amount == int(amount) else amount, f"duration-{unit[:-1]}", locale=place)
        for unit, amount in amounts.items()
    ]
    # CLDR has this style, which Luxon uses, but Babel's annotation lacks it.
    return format_list(parts, "standard-narrow", locale=place)  # type: ignore[arg-type]
