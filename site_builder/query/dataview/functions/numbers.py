"""Reading, rounding and writing numbers."""

import math
import re
import struct
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext

from site_builder.query.dataview.functions.definition import Definition
from site_builder.query.errors import WrongValue
from site_builder.query.formats.locales import locale
from site_builder.query.run import Run
from site_builder.query.values import LARGEST_INTEGER, as_number

_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_CURRENCY = re.compile(r"[A-Za-z]{3}")
_EXACT = Context(prec=500, rounding=ROUND_HALF_UP)
"""With room for every digit of the largest float, and for the most decimals."""
_MOST_DECIMALS = 100
_CURRENCY_STEPS = 20
_WORD = 0xFFFFFFFF


def whole(number: float) -> int:
    """A position or a count, as JavaScript reads one."""
    return 0 if math.isnan(number) else int(max(-LARGEST_INTEGER, min(number, LARGEST_INTEGER)))


def first_number(_: Run, value: str | float) -> float | None:
    if not isinstance(value, str):
        return value
    return as_number(float(found[0])) if (found := _NUMBER.search(value)) else None


def _rounding(to_integer: Callable[[float], int]) -> Definition:
    return Definition(lambda _, n: as_number(to_integer(n)) if math.isfinite(n) else n, "number", (0,))


def _round(_: Run, number: float, digits: float | None = None) -> float:
    """A half goes up, as in JavaScript, where Python would go to the even neighbour."""
    if isinstance(number, int) or not math.isfinite(number):
        return number
    if digits is None or not digits > 0:
        return as_number(math.floor(number) + (number % 1 >= 0.5))
    unit = Decimal(1).scaleb(-min(whole(digits), _MOST_DECIMALS))
    return as_number(float(Decimal(number).quantize(unit, context=_EXACT)))


def _currency_format(run: Run, number: float, currency: str = "USD") -> str:
    from babel.numbers import format_currency

    if not _CURRENCY.fullmatch(currency := currency.strip()):
        raise WrongValue('currencyformat() takes a currency code of three letters, such as "EUR"')
    if not math.isfinite(number):
        raise WrongValue("currencyformat() takes a finite number")
    run.spend(_CURRENCY_STEPS)
    with localcontext(_EXACT):
        return format_currency(Decimal(repr(number)), currency.upper(), locale=locale(run.language))


def _hash(run: Run, seed: str, text: str | float = "", variant: float = 0) -> int:
    """cyrb53, which bryc put in the public domain. Dataview uses it too, so both shuffle alike."""
    whole_text, variant = (seed + text, variant) if isinstance(text, str) else (seed, text)
    encoded = whole_text.encode("utf-16-le", "surrogatepass")
    run.spend(len(encoded) // 8)
    low, high = (start ^ (whole(variant) & _WORD) for start in (0xDEADBEEF, 0x41C6CE57))
    for (unit,) in struct.iter_unpack("<H", encoded):
        low, high = (low ^ unit) * 2654435761 & _WORD, (high ^ unit) * 1597334677 & _WORD
    low = _mixed(low, high)
    return (_mixed(high, low) << 32 | low) % LARGEST_INTEGER


def _mixed(first: int, second: int) -> int:
    return ((first ^ first >> 16) * 2246822507 ^ (second ^ second >> 13) * 3266489909) & _WORD


DEFINITIONS = {
    "number": Definition(first_number, "string|number", (0,)),
    "round": Definition(_round, "number number|null?", (0,)),
    "trunc": _rounding(math.trunc),
    "floor": _rounding(math.floor),
    "ceil": _rounding(math.ceil),
    "currencyformat": Definition(_currency_format, "number string?", (0,)),
    "hash": Definition(_hash, "string string|number? number?"),
}
