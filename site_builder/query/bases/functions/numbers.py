"""Functions of numbers, and statistics of lists."""

import math
import statistics
from collections.abc import Callable
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal

from site_builder.query.bases.functions.registry import function, method
from site_builder.query.bases.kinds import flattened, is_empty, numeric
from site_builder.query.bases.times import milliseconds
from site_builder.query.errors import WrongValue
from site_builder.query.run import Run
from site_builder.query.values import Duration, Value, as_number, number_text

_MOST_DIGITS = 100
_FIXED = Context(prec=_MOST_DIGITS + 21, rounding=ROUND_HALF_UP)


@function("number")
def _number(run: Run, value: Value) -> float | None:
    match value:
        case bool():
            return int(value)
        case datetime():
            return milliseconds(value)
        case Duration():
            return as_number(value.in_milliseconds)
    if (number := numeric(value)) is not None or is_empty(value):
        return number
    raise WrongValue("number() was given something that is not a number")


@function("random")
def _random(run: Run) -> float:
    return run.random.random()


@method("abs", "number")
def _abs(run: Run, number: float) -> float:
    return abs(number)


@method("ceil", "number")
def _ceil(run: Run, number: float) -> float:
    return as_number(math.ceil(number)) if math.isfinite(number) else number


@method("floor", "number")
def _floor(run: Run, number: float) -> float:
    return as_number(math.floor(number)) if math.isfinite(number) else number


@method("round", "number")
def rounded(run: Run, number: float, digits: float = 0) -> float:
    """A half goes up, as in JavaScript."""
    scale = 10.0 ** min(max(int(digits), 0), _MOST_DIGITS)
    if not abs(scaled := number * scale) < 2**52:
        return number
    whole = math.floor(scaled)
    return as_number((whole + (scaled - whole >= 0.5)) / scale)


@method("toFixed", "number")
def _to_fixed(run: Run, number: float, digits: float = 0) -> str:
    if not 0 <= digits <= _MOST_DIGITS:
        raise WrongValue(f"toFixed() takes from 0 to {_MOST_DIGITS} digits")
    if not abs(number) < 1e21:
        return number_text(number)
    return f"{Decimal(number).quantize(Decimal(f'1e-{int(digits)}'), context=_FIXED):f}"


def numbers_in(values: list[Value]) -> list[float]:
    return [number for number in map(numeric, flattened(values)) if number is not None and not math.isnan(number)]


def dates_in(values: list[Value]) -> list[datetime]:
    return [value for value in flattened(values) if isinstance(value, datetime)]


def tidy(number: float) -> float:
    """Without the last digit or two of a float, so that 0.1 and 0.2 add up to 0.3."""
    number = as_number(number)
    return number if isinstance(number, int) else as_number(float(f"{number:.15g}"))


def _extreme(choose: Callable[..., Value], values: list[Value]) -> Value:
    """Of the numbers, or of the dates if there is no number."""
    return choose(numbers_in(values) or dates_in(values), default=None)


@function("max")
def _largest_argument(run: Run, first: Value, *others: Value) -> Value:
    return _extreme(max, [first, *others])


@function("min")
def _smallest_argument(run: Run, first: Value, *others: Value) -> Value:
    return _extreme(min, [first, *others])


@method("max", "list")
def largest(run: Run, values: list[Value]) -> Value:
    return _extreme(max, values)


@method("min", "list")
def smallest(run: Run, values: list[Value]) -> Value:
    return _extreme(min, values)


@method("earliest", "list")
def earliest(run: Run, values: list[Value]) -> datetime | None:
    return min(dates_in(values), default=None)


@method("latest", "list")
def latest(run: Run, values: list[Value]) -> datetime | None:
    return max(dates_in(values), default=None)


@method("sum", "list")
def total(run: Run, values: list[Value]) -> float:
    numbers = numbers_in(values)
    return tidy(math.fsum(numbers) if math.isfinite(rough := sum(numbers)) else rough)


@method("mean", "list")
def mean(run: Run, values: list[Value]) -> float | None:
    count = len(numbers_in(values))
    return as_number(total(run, values) / count) if count else None


@method("median", "list")
def median(run: Run, values: list[Value]) -> float | None:
    return tidy(statistics.median(numbers)) if (numbers := numbers_in(values)) else None


@method("stddev", "list")
def deviation(run: Run, values: list[Value]) -> float | None:
    """Of the values as a whole population."""
    if not (numbers := numbers_in(values)):
        return None
    return as_number(statistics.pstdev(numbers)) if all(map(math.isfinite, numbers)) else math.nan
