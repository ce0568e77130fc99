"""Arithmetic, comparisons and indexes. Arithmetic on an unset value gives an unset value."""

import math
import operator
from collections.abc import Callable
from datetime import datetime
from typing import Any

from msgspec.structs import astuple

from site_builder.query.bases.comparing import comparable, equals
from site_builder.query.bases.display import joined
from site_builder.query.bases.fields import field_reader
from site_builder.query.bases.functions.registry import function
from site_builder.query.bases.kinds import is_true, numeric
from site_builder.query.bases.times import as_date, as_duration, calendar_difference, milliseconds
from site_builder.query.dates import shifted
from site_builder.query.errors import WrongValue
from site_builder.query.run import Run
from site_builder.query.values import Duration, Link, Value, as_number


def _number(value: Value) -> float:
    number = int(value) if isinstance(value, bool) else numeric(value)
    if number is None:
        raise TypeError
    return number


def _length(value: Value) -> Duration:
    """A number counts as milliseconds, which is what two dates differ by."""
    return as_duration(value) or Duration(milliseconds=_number(value))


def _scaled(duration: Duration, factor: float) -> Duration:
    return Duration(*(as_number(amount * factor) for amount in astuple(duration)))


def _sum(left: Duration, right: Duration) -> Duration:
    return Duration(*map(as_number, map(operator.add, astuple(left), astuple(right))))


@function("+")
def _add(run: Run, left: Value, right: Value) -> Value:
    if isinstance(left, int | float) and isinstance(right, int | float):
        return as_number(left + right)
    if isinstance(left, list) and isinstance(right, list):
        return left + right
    is_text = isinstance(left, str) or isinstance(right, str)
    if is_text and not (isinstance(left, datetime | Duration | None) and as_duration(right)):
        return joined(run, (left, right), "")
    if left is None or right is None:
        return None
    if isinstance(left, datetime):
        return shifted(left, _length(right))
    if isinstance(right, datetime):
        return shifted(right, _length(left))
    return _sum(_length(left), _length(right))


@function("-")
def _subtract(run: Run, left: Value, right: Value) -> Value:
    if left is None or right is None:
        return None
    if isinstance(left, datetime | str | Link) and (end := as_date(left, run.zone)):
        if start := as_date(right, run.zone):
            return milliseconds(end) - milliseconds(start)
        if isinstance(right, str) and not as_duration(right):
            raise WrongValue('only a date, or a duration such as "1d" or "2 weeks", can be taken from a date')
        return shifted(end, _length(right), -1)
    if isinstance(left, Duration) or isinstance(right, Duration):
        return _sum(_length(left), _scaled(_length(right), -1))
    return as_number(_number(left) - _number(right))


@function("difference in units")
def _difference(run: Run, left: Value, right: Value, unit: str) -> Value:
    """`(left - right).years`"""
    if (end := as_date(left, run.zone)) and (start := as_date(right, run.zone)):
        return calendar_difference(end, start, unit)
    return field_reader(run, unit)(_subtract(run, left, right))


@function("*")
def _multiply(run: Run, left: Value, right: Value) -> Value:
    if left is None or right is None:
        return None
    if isinstance(right, Duration):
        left, right = right, left
    return _scaled(left, _number(right)) if isinstance(left, Duration) else as_number(_number(left) * _number(right))


@function("/")
def _divide(run: Run, left: Value, right: Value) -> Value:
    if left is None or right is None:
        return None
    if isinstance(right, Duration):
        left, right = _length(left).in_milliseconds, right.in_milliseconds
    if isinstance(left, Duration):
        return _scaled(left, 1 / _number(right))
    dividend, divisor = _number(left), _number(right)
    return as_number(dividend / divisor) if divisor else dividend * math.inf


@function("%")
def _remainder(run: Run, left: Value, right: Value) -> Value:
    if left is None or right is None:
        return None
    dividend, divisor = _number(left), _number(right)
    return as_number(math.fmod(dividend, divisor)) if divisor and math.isfinite(dividend) else math.nan


@function("unary -")
def _negate(run: Run, value: Value) -> Value:
    return _multiply(run, value, -1)


@function("unary +")
def _as_number(run: Run, value: Value) -> Value:
    return _multiply(run, value, 1)


@function("!", "not")
def _not(run: Run, value: Value) -> bool:
    return value is False or (value is not True and not is_true(value))


@function("==")
def _equal(run: Run, left: Value, right: Value) -> bool:
    return equals(left, right)


@function("!=")
def _unequal(run: Run, left: Value, right: Value) -> bool:
    return not equals(left, right)


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[[Run, Value, Value], bool]:
    def holds(run: Run, left: Value, right: Value) -> bool:
        if isinstance(left, int | float) and isinstance(right, int | float):
            return compare(left, right)
        return (pair := comparable(left, right)) is not None and compare(*pair)

    return holds


function("<")(_comparison(operator.lt))
function("<=")(_comparison(operator.le))
function(">")(_comparison(operator.gt))
function(">=")(_comparison(operator.ge))


@function("[]")
def _index(run: Run, owner: Value, key: Value) -> Value:
    """A negative index counts from the end."""
    if owner is None or key is None:
        return None
    if isinstance(key, str):
        return field_reader(run, key)(owner)
    if isinstance(owner, dict):
        return owner.get(joined(run, (key,), ""))
    items, position = owner if isinstance(owner, list | str) else [owner], _number(key)
    return items[position] if isinstance(position, int) and -len(items) <= position < len(items) else None
