"""Dataview's arithmetic and comparisons."""

import math
import operator as builtin
from collections.abc import Callable
from datetime import datetime
from typing import Any

from site_builder.query.dataview import durations
from site_builder.query.dataview.semantics import as_text, sort_key, type_name
from site_builder.query.dates import shifted
from site_builder.query.errors import QueryError, WrongValue
from site_builder.query.run import Run
from site_builder.query.values import Function, Markup, Record, Value, as_number, concatenated

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "=": builtin.eq,
    "!=": builtin.ne,
    "<": builtin.lt,
    "<=": builtin.le,
    ">": builtin.gt,
    ">=": builtin.ge,
}
_NUMBERS = frozenset((int, float))


def _divided(left: float, right: float) -> float:
    return left / right if right else left * math.inf


def _remainder(left: float, right: float) -> float:
    return math.fmod(left, right) if right and math.isfinite(left) else math.nan


def _entries(value: dict[str, Value] | Record) -> dict[str, Value]:
    return value if isinstance(value, dict) else {name: value.get(name) for name in value.names()}


_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": builtin.add,
    "-": builtin.sub,
    "*": builtin.mul,
    "/": _divided,
    "%": _remainder,
}
_BY_TYPES: dict[tuple[str, str, str], Callable[[Any, Any], Value]] = {
    ("date", "-", "date"): durations.between,
    ("date", "-", "duration"): lambda date, duration: shifted(date, duration, -1),
    ("date", "+", "duration"): shifted,
    ("duration", "+", "date"): lambda duration, date: shifted(date, duration),
    ("duration", "+", "duration"): durations.added,
    ("duration", "-", "duration"): lambda left, right: durations.added(left, right, -1),
    ("duration", "*", "number"): durations.scaled,
    ("number", "*", "duration"): lambda factor, duration: durations.scaled(duration, factor),
    ("duration", "/", "number"): lambda duration, divisor: durations.scaled(duration, 1 / divisor),
    ("array", "+", "array"): builtin.add,
    ("object", "+", "object"): lambda left, right: _entries(left) | _entries(right),
}
_GIVE_NULL = frozenset(
    [("null", symbol, "null") for symbol in _ARITHMETIC]
    + [kinds for symbol in "+-" for kinds in (("date", symbol, "null"), ("null", symbol, "date"))]
)
OPERATORS = frozenset((*_COMPARISONS, *_ARITHMETIC))


def operator(symbol: str, run: Run) -> Function:
    if symbol in _COMPARISONS:
        return _comparison(_COMPARISONS[symbol])
    if symbol not in _ARITHMETIC:
        raise QueryError("an operator must be one of + - * / % = != < <= > >=")
    on_numbers = _ARITHMETIC[symbol]

    def apply(left: Any, right: Any) -> Value:
        if type(left) in _NUMBERS and type(right) in _NUMBERS:
            return as_number(on_numbers(left, right))
        if symbol == "+" and (isinstance(left, str) or isinstance(right, str)):
            return concatenated((as_text(left, run.language), as_text(right, run.language)))
        kinds = type_name(left), symbol, type_name(right)
        if known := _BY_TYPES.get(kinds):
            return known(left, right)
        if kinds == ("string", "*", "number"):
            return _repeated(left, right, run)
        if kinds == ("number", "*", "string"):
            return _repeated(right, left, run)
        if kinds in _GIVE_NULL:
            return None
        hint = "; give a missing field a value with default()" if "null" in kinds else ""
        raise WrongValue(f"`{' '.join(kinds)}` has no meaning{hint}")

    return apply


def _comparison(holds: Callable[[Any, Any], bool]) -> Function:
    is_equality = holds in (builtin.eq, builtin.ne)

    def apply(left: Any, right: Any) -> bool:
        if type(left) in _NUMBERS and type(right) in _NUMBERS:
            return holds(left, right)
        if left is None or right is None:
            return holds(left is not None, right is not None)
        if is_equality and isinstance(left, str) and isinstance(right, str) and (left.isascii() or right.isascii()):
            return holds(left, right)
        if type(left) is datetime and type(right) is datetime:
            return holds(left, right)
        return holds(sort_key(left), sort_key(right))

    return apply


def _repeated(text: str, times: float, run: Run) -> str:
    if not text or not times >= 1:
        return ""
    run.require_size(len(text) * times)
    if isinstance(text, Markup):
        return Markup(text * int(times), text.markdown * int(times))
    return text * int(times)
