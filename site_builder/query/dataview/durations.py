"""Arithmetic on durations. As in Dataview, a month that is not tied to a date has 30 days."""

from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta
from msgspec.structs import astuple, replace

from site_builder.query.values import Duration, as_number

_DAY = 86_400_000
_MONTH = 30 * _DAY
MILLISECONDS = {"weeks": 7 * _DAY, "days": _DAY, "hours": 3_600_000, "minutes": 60_000, "seconds": 1000}


def normalized(duration: Duration) -> Duration:
    """In the largest whole units, all of one sign. Weeks never become months, which would change the length."""
    total_months = duration.years * 12 + duration.months
    months = int(total_months)
    rest = (total_months - months) * _MONTH + replace(duration, years=0, months=0, spare_days=0).in_milliseconds
    if months * rest < 0:
        total = months * _MONTH + rest
        months = int(total / _MONTH) if total * months > 0 else 0
        rest = total - months * _MONTH
    sign = -1 if months < 0 or rest < 0 else 1
    amounts: list[float] = [*divmod(abs(months), 12)]
    rest = round(abs(rest), 3)
    for length in MILLISECONDS.values():
        amount, rest = divmod(rest, length)
        amounts.append(amount)
    whole = Duration(*(as_number(sign * amount) for amount in (*amounts, round(rest, 3))))
    return replace(whole, spare_days=duration.spare_days)


def added(first: Duration, second: Duration, sign: int = 1) -> Duration:
    return normalized(Duration(*(a + sign * b for a, b in zip(astuple(first), astuple(second), strict=True))))


def scaled(duration: Duration, factor: float) -> Duration:
    return normalized(Duration(*(amount * factor for amount in astuple(duration))))


def between(end: datetime, start: datetime) -> Duration:
    """In calendar months, and then in days and less."""
    if end < start:
        return Duration(*(-amount for amount in astuple(between(start, end))))
    months = (end.year - start.year) * 12 + end.month - start.month
    anchor = start + relativedelta(months=months) if months else start
    if anchor > end:
        months -= 1
        anchor = start + relativedelta(months=months) if months else start
    duration = normalized(Duration(months=months, milliseconds=(end - anchor) / timedelta(milliseconds=1)))
    # Dataview leaves these out, and so miscounts the days between dates that are a month or more apart.
    return replace(duration, spare_days=(anchor - start).days - duration.years * 365 - duration.months * 30)


def in_unit(duration: Duration, unit: str) -> float:
    """The whole length in one of Duration's units."""
    days = replace(duration, years=0, months=0, weeks=0, spare_days=0).in_milliseconds / _DAY
    if unit == "years":
        return as_number(duration.years + duration.months / 12 + duration.weeks / 52 + days / 365)
    if unit == "months":
        return as_number(duration.years * 12 + duration.months + duration.weeks / 4 + days / 30)
    if unit == "weeks":
        return as_number(duration.years * 52 + duration.months * 4 + duration.weeks + days / 7)
    return as_number(duration.in_milliseconds / MILLISECONDS.get(unit, 1))
