"""Dates and durations as Bases spells them, and the time between two dates."""

import re
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil.relativedelta import relativedelta

from site_builder.query.dates import is_day, parse_date
from site_builder.query.values import DURATION_UNITS, Duration, File, Link, Value, as_number

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_LOOSE_DAY = re.compile(r"\A(\d{4})[-/](\d\d?)[-/](\d\d?)(?!\d)", re.ASCII)
_AMOUNT = re.compile(r"\s*+([-+]?)\s*+(\d++(?:\.\d++)?)\s*+([a-zA-Z]++)[\s,]*+", re.ASCII)
_UNITS = {
    spelling: unit
    for unit, letter in zip(DURATION_UNITS, ("y", "M", "w", "d", "h", "m", "s", "ms"), strict=True)
    for spelling in (unit, unit[:-1], letter)
}
_DAYS_IN_YEAR = 365.2425
UNIT_LENGTHS = {unit: Duration(**{unit: 1}).in_milliseconds for unit in DURATION_UNITS}
UNIT_LENGTHS |= {"years": UNIT_LENGTHS["days"] * _DAYS_IN_YEAR, "months": UNIT_LENGTHS["days"] * _DAYS_IN_YEAR / 12}
"""In milliseconds, on average."""


def as_date(value: Value, zone: tzinfo) -> datetime | None:
    """A daily note, or a link to one, stands for its day."""
    if isinstance(value, Link | File):
        value = value.name.rpartition("/")[2]
    if not isinstance(value, str):
        return value if isinstance(value, datetime) else None
    padded = _LOOSE_DAY.sub(lambda match: "{}-{:0>2}-{:0>2}".format(*match.groups()), value.strip())
    return parse_date(padded, zone)


def as_duration(value: Value) -> Duration | None:
    """Of `1d`, `2 weeks` or `-1h 30m`."""
    if not isinstance(value, str):
        return value if isinstance(value, Duration) else None
    amounts: dict[str, float] = {}
    position, sign = 0, 1
    while match := _AMOUNT.match(value, position):
        # Letter case matters only between `M` and `m`.
        if not (unit := _UNITS.get(match[3]) or _UNITS.get(match[3].lower())):
            return None
        sign = int(f"{match[1]}1") if match[1] else sign
        amounts[unit], position = as_number(amounts.get(unit, 0) + sign * float(match[2])), match.end()
    return Duration(**amounts) if amounts and position == len(value) else None


def date_text(moment: datetime) -> str:
    return moment.date().isoformat() if is_day(moment) else moment.replace(tzinfo=None).isoformat(" ", "seconds")


def milliseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def from_milliseconds(count: float, zone: tzinfo) -> datetime:
    return (_EPOCH + count * _MILLISECOND).astimezone(zone)


def in_unit(length: Duration | float, unit: str) -> float:
    """`length` may be in milliseconds, as the difference of two dates is."""
    if not isinstance(length, Duration):
        return as_number(length / UNIT_LENGTHS[unit])
    return as_number(sum(getattr(length, each) * size for each, size in UNIT_LENGTHS.items()) / UNIT_LENGTHS[unit])


def calendar_difference(end: datetime, start: datetime, unit: str) -> float:
    """In years, months, weeks or days. It is whole on an anniversary, despite leap days and clock changes."""
    if unit in ("weeks", "days"):
        return in_unit((end - start) / _MILLISECOND, unit)
    if end < start:
        return -calendar_difference(start, end, unit)
    whole = relativedelta(end, start)
    months = whole.years * 12 + whole.months
    before, after = start + relativedelta(months=months), start + relativedelta(months=months + 1)
    return as_number((months + (end - before) / (after - before)) / (12 if unit == "years" else 1))
