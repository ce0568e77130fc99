"""Functions of dates and durations."""

import math
import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Any

from site_builder.query.dataview.functions.date_parsing import parse_formatted
from site_builder.query.dataview.functions.definition import Definition
from site_builder.query.dataview.functions.links import title
from site_builder.query.dataview.functions.markup import like
from site_builder.query.dataview.functions.numbers import first_number
from site_builder.query.dataview.literals import named_date, parse_date, parse_duration
from site_builder.query.dataview.pages import Pages
from site_builder.query.dates import start_of_day
from site_builder.query.errors import WrongValue
from site_builder.query.formats.dates import format_luxon, require_short_format
from site_builder.query.formats.duration_units import in_units
from site_builder.query.run import Run
from site_builder.query.values import Duration, File, Link, Record

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LONGEST_DATE = 80
_PARSING_STEPS = 10
_LONGEST_FREE_TEXT = 24
"""A longer date takes more time to write than the evaluator's steps allow for."""
_DURATION_UNITS = {
    "y": "years",
    "M": "months",
    "w": "weeks",
    "d": "days",
    "h": "hours",
    "m": "minutes",
    "s": "seconds",
    "S": "milliseconds",
}
_DURATION_PART = re.compile(
    r"'(?P<quoted>[^']*)'?|(?<![a-z])(?=[ywdhms]*+[a-z])[a-z]+|(?P<token>([yMwdhmsS])\3*)|.", re.DOTALL
)
"""A word that has a letter which is no token, such as `months`, needs no quotes."""

_parsed = lru_cache(maxsize=1 << 13)(parse_date)


def _date(run: Run, value: Any, pattern: str | None = None) -> datetime | None:
    if type(value) is datetime:
        return value
    if not isinstance(value, str):
        return _date_of_link(run, value.link() if isinstance(value, File) else value)
    if pattern is not None:
        return _date_in_format(run, value, pattern)
    text = value.strip()
    return _parsed(text, run.zone) or named_date(text, run) if len(text) <= _LONGEST_DATE else None


def _date_of_link(run: Run, link: Link) -> datetime | None:
    if moment := parse_date(link.display, run.zone) or parse_date(title(link), run.zone):
        return moment
    page = Pages(run).linked(link)
    file = page.get("file") if page else None
    day = file.get("day") if isinstance(file, Record) else None
    return day if isinstance(day, datetime) else None


def _date_in_format(run: Run, text: str, pattern: str) -> datetime:
    run.spend(_PARSING_STEPS)
    if pattern not in ("x", "X"):
        moment = parse_formatted(text, pattern, run)
    elif (count := first_number(run, text)) is not None:
        moment = (_EPOCH + timedelta(milliseconds=int(count) * (1000 if pattern == "X" else 1))).astimezone(run.zone)
    else:
        moment = None
    if moment is None:
        raise WrongValue("date() was given a string that is no date in the format that follows it")
    return moment


def _duration(_: Run, value: str | Duration) -> Duration | None:
    return parse_duration(value.strip()) if isinstance(value, str) else value


def _date_format(run: Run, moment: datetime, pattern: str) -> str:
    text = format_luxon(moment, pattern, run.language)
    if len(text) > _LONGEST_FREE_TEXT:
        run.spend(len(text) // 4)
    return like(pattern, text)


def _duration_format(run: Run, duration: Duration, pattern: str) -> str:
    require_short_format(pattern)
    parts = list(_DURATION_PART.finditer(pattern))
    run.spend(len(parts))
    amounts = in_units(duration, {_DURATION_UNITS[part[3]] for part in parts if part["token"]})

    def written(part: re.Match[str]) -> str:
        if not part["token"]:
            return part[0] if part["quoted"] is None else "'" if part[0] == "''" else part["quoted"]
        amount = math.floor(round(amounts[_DURATION_UNITS[part[3]]], 9))
        return "-" * (amount < 0) + str(abs(amount)).zfill(len(part[0]))

    return like(pattern, "".join(map(written, parts)))


DEFINITIONS = {
    "date": Definition(_date, "string|date|link string?", (0,)),
    "dur": Definition(_duration, "string|duration", (0,)),
    "dateformat": Definition(_date_format, "date string", (0,)),
    "durationformat": Definition(_duration_format, "duration string", (0,)),
    "striptime": Definition(lambda _, moment: start_of_day(moment), "date", (0,)),
    "localtime": Definition(lambda run, moment: moment.astimezone(run.zone), "date", (0,)),
}
