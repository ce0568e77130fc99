"""Dates, durations, links and quoted texts, as they are typed in a query or a field."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from site_builder.query.run import Run
from site_builder.query.values import Duration, File, Link, as_number

_UNITS = {
    spelling: spellings[0]
    for spellings in (
        ("years", "year", "yrs", "yr"),
        ("months", "month", "mos", "mo"),
        ("weeks", "week", "wks", "wk", "w"),
        ("days", "day", "d"),
        ("hours", "hour", "hrs", "hr", "h"),
        ("minutes", "minute", "mins", "min", "m"),
        ("seconds", "second", "secs", "sec", "s"),
    )
    for spelling in spellings
}
_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))

NUMBER = r"-?[0-9]++(?:\.[0-9]++)?"
QUOTED = r'"(?:[^"\\]|\\[\s\S])*+"'
DURATION = rf"{NUMBER}\s*+(?:{_UNIT})(?:\s*+,?\s*+{NUMBER}\s*+(?:{_UNIT}))*+"
DATE = (
    r"([0-9]{4})-([0-9]{2})(?:-([0-9]{2})(?:T([0-9]{2})(?::([0-9]{2})(?::([0-9]{2})(?:\.([0-9]{3}))?)?)?"
    r"(Z|[+-][0-9]{1,2}(?::?[0-9]{2})?|\[[A-Za-z][A-Za-z0-9_+/-]{0,40}\])?)?)?"
)
_DATE, _DURATION, _AMOUNT = re.compile(DATE), re.compile(DURATION), re.compile(rf"({NUMBER})\s*({_UNIT})")
_ESCAPE = re.compile(r'\\(["\\])')

_DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}
_PERIODS = {
    name: (period, edge == "end")
    for period in ("week", "month", "year")
    for edge in ("start", "end")
    for name in (f"{edge}-of-{period}", f"{edge[0]}o{period[0]}")
}
DATE_NAMES = ("now", *_DAYS_FROM_TODAY, *_PERIODS)


def unquoted(text: str) -> str:
    """A backslash stays unless it is before a quote or a backslash, so that patterns need no doubling."""
    return _ESCAPE.sub(r"\1", text[1:-1])


def parse_duration(text: str) -> Duration | None:
    """Of `1 day, 3h` or the like, in the units that it names."""
    if not _DURATION.fullmatch(text):
        return None
    amounts: dict[str, float] = {}
    for amount, spelling in _AMOUNT.findall(text):
        amounts[_UNITS[spelling]] = as_number(amounts.get(_UNITS[spelling], 0) + float(amount))
    return Duration(**amounts) if all(abs(amount) < 1e18 for amount in amounts.values()) else None


def parse_date(text: str, zone: tzinfo) -> datetime | None:
    """From `2021-04` to `2021-04-18T04:19:35.000+06:30`. A time with no offset is one in `zone`."""
    if not (match := _DATE.fullmatch(text)):
        return None
    year, month, day, hour, minute, second, millisecond = (int(part or 0) for part in match.groups()[:7])
    try:
        own_zone = _zone(match[8]) if match[8] else zone
        moment = datetime(year, month, day if match[3] else 1, hour, minute, second, millisecond * 1000, own_zone)
        return moment.astimezone(zone)
    except (ValueError, OverflowError, LookupError, OSError):
        return None


def _zone(text: str) -> tzinfo:
    if text == "Z":
        return UTC
    if text[0] == "[":
        # This one name would be the zone of the machine.
        return UTC if text == "[localtime]" else ZoneInfo(text[1:-1])
    digits = text[1:].replace(":", "")
    hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
    offset = timedelta(hours=hours, minutes=minutes)
    return timezone(-offset if text[0] == "-" else offset)


def named_date(name: str, run: Run) -> datetime | None:
    """Weeks start on Monday. A period ends at its last millisecond."""
    if name == "now":
        return run.facts.now()
    if name in _DAYS_FROM_TODAY:
        return run.facts.today() + timedelta(days=_DAYS_FROM_TODAY[name])
    if name not in _PERIODS:
        return None
    (period, is_end), today = _PERIODS[name], run.facts.today()
    if period == "week":
        start, length = today - timedelta(days=today.weekday()), relativedelta(weeks=1)
    elif period == "month":
        start, length = today.replace(day=1), relativedelta(months=1)
    else:
        start, length = today.replace(month=1, day=1), relativedelta(years=1)
    return start + length - timedelta(milliseconds=1) if is_end else start


def parse_link(text: str, origin: File | None, run: Run) -> Link:
    """Of one whole wikilink or embed."""
    target, _, display = text.removeprefix("!")[2:-2].partition("|")
    return run.facts.link(target.removesuffix("\\"), origin, display.strip(), is_embed=text[0] == "!")
