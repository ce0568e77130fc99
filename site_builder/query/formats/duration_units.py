"""Expressing a duration in chosen units, as Luxon does."""

import math
from collections.abc import Collection
from itertools import pairwise

from site_builder.query.values import DURATION_UNITS, Duration

_MILLISECONDS = {unit: Duration(**{unit: 1}).in_milliseconds for unit in DURATION_UNITS}
_WHOLE_RATIOS = {("years", "months"): 12, ("years", "weeks"): 52, ("months", "weeks"): 4}


def in_units(duration: Duration, units: Collection[str]) -> dict[str, float]:
    """From the largest unit to the smallest, which alone may have a fraction. No two amounts differ in sign."""
    amounts: dict[str, float] = {}
    rest: dict[str, float] = {}
    for unit in DURATION_UNITS:
        own = getattr(duration, unit)
        if unit in units:
            own += sum(amount * _ratio(larger, unit) for larger, amount in rest.items())
            amounts[unit] = math.trunc(own)
            rest = {unit: (own * 1000 - amounts[unit] * 1000) / 1000}
        else:
            rest[unit] = own
    if not amounts:
        return amounts
    *_, smallest = amounts
    amounts[smallest] += sum(amount / _ratio(smallest, unit) for unit, amount in rest.items())
    sign = -1 if sum(amount * _MILLISECONDS[unit] for unit, amount in amounts.items()) < 0 else 1
    for smaller, larger in pairwise(reversed(amounts)):
        carried = sign * math.floor(sign * amounts[smaller] / _ratio(larger, smaller))
        amounts[larger] += carried
        amounts[smaller] -= carried * _ratio(larger, smaller)
    return amounts


def _ratio(larger: str, smaller: str) -> float:
    return _WHOLE_RATIOS.get((larger, smaller)) or _MILLISECONDS[larger] / _MILLISECONDS[smaller]
