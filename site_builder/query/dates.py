"""Reading dates, and moving them by durations."""

import re
from datetime import UTC, datetime, timedelta, tzinfo

from dateutil.relativedelta import relativedelta

from site_builder.query.values import Duration

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d(?::?\d\d)?)?)?", re.ASCII)


def parse_date(text: str, zone: tzinfo) -> datetime | None:
    """Of `2026-03-01`, `2026-03-01T09:30` or the like. A time with no offset is one in `zone`."""
    if not _ISO.fullmatch(text):
        return None
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    except (ValueError, OverflowError):
        return None


def start_of_day(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)


def is_day(moment: datetime) -> bool:
    return not (moment.hour or moment.minute or moment.second or moment.microsecond)


def shifted(moment: datetime, duration: Duration, sign: int = 1) -> datetime:
    """Days and larger units follow the calendar. Smaller ones are time that passes, even over a clock change."""
    months, part_of_month = divmod(abs(total := duration.years * 12 + duration.months), 1)
    direction = -sign if total < 0 else sign
    days = sign * (duration.weeks * 7 + duration.days) + direction * part_of_month * 30
    day = moment + relativedelta(months=direction * int(months)) + timedelta(days=days)
    time = timedelta(
        hours=duration.hours, minutes=duration.minutes, seconds=duration.seconds, milliseconds=duration.milliseconds
    )
    return (day.astimezone(UTC) + sign * time).astimezone(moment.tzinfo)
