"""Functions that make and show dates and durations."""

from datetime import datetime

from site_builder.query.bases.display import WORDING_STEPS
from site_builder.query.bases.functions.registry import function, method
from site_builder.query.bases.kinds import is_empty
from site_builder.query.bases.times import as_date, as_duration, from_milliseconds
from site_builder.query.dates import start_of_day
from site_builder.query.errors import WrongValue
from site_builder.query.formats.dates import format_moment, relative
from site_builder.query.run import Run
from site_builder.query.values import Duration, Value


@function("now")
def _now(run: Run) -> datetime:
    return run.facts.now()


@function("today")
def _today(run: Run) -> datetime:
    return run.facts.today()


@function("date")
def _date(run: Run, value: Value) -> datetime | None:
    if type(value) is int or type(value) is float:
        return from_milliseconds(value, run.zone)
    if (moment := as_date(value, run.zone)) or is_empty(value):
        return moment
    raise WrongValue('date() needs a text such as "2025-03-01" or "2025-03-01 14:30:00"')


@function("duration")
def _duration(run: Run, value: Value) -> Duration | None:
    if type(value) is int or type(value) is float:
        return Duration(milliseconds=value)
    if (duration := as_duration(value)) or is_empty(value):
        return duration
    raise WrongValue('duration() needs a text such as "1d" or "2 weeks"')


@method("date", "date")
def _day(run: Run, moment: datetime) -> datetime:
    return start_of_day(moment)


@method("format", "date")
def _format(run: Run, moment: datetime, pattern: Value) -> str:
    if not isinstance(pattern, str):
        raise TypeError
    run.spend(len(pattern) // 4)
    return format_moment(moment, pattern, run.language)


@method("time", "date")
def _time(run: Run, moment: datetime) -> str:
    return moment.time().isoformat("seconds")


@method("relative", "date")
def _relative(run: Run, moment: datetime) -> str:
    run.spend(WORDING_STEPS)
    return relative(moment, run.facts.now(), run.language)
