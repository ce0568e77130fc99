"""Tells a note with an odd value from a mistake in the base."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from site_builder.query.errors import QueryError, WrongValue
from site_builder.query.values import Value

_Row = TypeVar("_Row")


def attempted(
    evaluate: Callable[[_Row], Value], rows: Sequence[_Row], line: int, decided: int = 0
) -> tuple[list[Value], list[_Row]]:
    """A value for each row, and the rows that had a fault and so have None. A fault in every row is the base's.

    `decided` counts further rows, for which the answer was found another way.
    """
    values: list[Value] = []
    faulty: list[_Row] = []
    for row in rows:
        try:
            values.append(evaluate(row))
        except QueryError as problem:
            faulty.append(row)
            if not isinstance(problem, WrongValue) or len(faulty) == len(rows) + decided:
                raise QueryError(problem.message, problem.line or line) from None
            values.append(None)
    return values, faulty
