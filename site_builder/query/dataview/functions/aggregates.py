"""Functions that make one value of a list."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from site_builder.query.dataview.functions.definition import Definition
from site_builder.query.dataview.operators import operator
from site_builder.query.dataview.semantics import is_true, sort_key
from site_builder.query.errors import WrongValue
from site_builder.query.run import Run
from site_builder.query.values import Function, Value

_LOGICAL: dict[str, Function] = {
    "&": lambda left, right: is_true(left) and is_true(right),
    "|": lambda left, right: is_true(left) or is_true(right),
}


def _items(arguments: Sequence[Any]) -> Sequence[Value]:
    """`min([1, 2])` and `min(1, 2)` are the same."""
    return arguments[0] if len(arguments) == 1 and isinstance(arguments[0], list) else arguments


def _extreme(pick: Function, run: Run, *arguments: Value) -> Value:
    items = _items(arguments)
    if len(items) == 1 and isinstance(items[0], list):
        return _extreme(pick, run, items[0])
    found: Value = pick((item for item in items if item is not None), key=sort_key, default=None)
    return found


def _extreme_by(pick: Function, _: Run, items: list[Value], key: Function) -> Value:
    keyed = [(sort_key(value), item) for item in items if (value := key(item)) is not None]
    found: Value = pick(keyed, key=lambda pair: pair[0])[1] if keyed else next(iter(items), None)
    return found


def _last_max(items: Iterable[Value], **options: Any) -> Any:
    """Of equal items, Dataview's `max` gives the last and its `min` the first."""
    return max(reversed(list(items)), **options)


def _reduce(run: Run, items: list[Value], how: str | Function) -> Value:
    if not isinstance(how, str):
        return _folded(run, items[:1] + [item for item in items[1:] if item is not None], how)
    if how not in ("+", "-", "*", "/", *_LOGICAL):
        raise WrongValue('reduce() takes a function, or one of "+", "-", "*", "/", "&" and "|"')
    return _with_operator("reduce", how, run, items)


def _with_operator(name: str, symbol: str, run: Run, items: Value) -> Value:
    if not isinstance(items, list):
        return items
    try:
        return _folded(run, items, _LOGICAL.get(symbol) or operator(symbol, run))
    except WrongValue as error:
        hint = "; leave out missing values with nonnull()" if None in items else ""
        raise WrongValue(f"in {name}(), {error.message.partition(';')[0]}{hint}") from None


def _folded(run: Run, items: list[Value], combine: Function) -> Value:
    result = items[0] if items else None
    for item in items[1:]:
        # Texts and lists grow with each item.
        run.handle(result := combine(result, item))
    return result


def _average(run: Run, items: Value) -> Value:
    total = _with_operator("average", "+", run, items)
    if total is None or not isinstance(items, list):
        return total
    return _with_operator("average", "/", run, [total, len(items)])


def _quantifier(holds: Callable[[Iterable[bool]], bool]) -> Definition:
    def test(_: Run, *arguments: Any) -> bool:
        if len(arguments) == 2 and isinstance(arguments[0], list) and callable(arguments[1]):
            return holds(map(is_true, map(arguments[1], arguments[0])))
        return holds(map(is_true, _items(arguments)))

    return Definition(test, "any*")


DEFINITIONS = {
    "min": Definition(partial(_extreme, min), "any*"),
    "max": Definition(partial(_extreme, _last_max), "any*"),
    "minby": Definition(partial(_extreme_by, min), "array function"),
    "maxby": Definition(partial(_extreme_by, _last_max), "array function"),
    "sum": Definition(partial(_with_operator, "sum", "+"), "any"),
    "product": Definition(partial(_with_operator, "product", "*"), "any"),
    "average": Definition(_average, "any"),
    "reduce": Definition(_reduce, "array string|function", (1,)),
    "all": _quantifier(all),
    "any": _quantifier(any),
    "none": _quantifier(lambda tests: not any(tests)),
    "nonnull": Definition(lambda _, *values: [item for item in _items(values) if item is not None], "any*"),
    "firstvalue": Definition(lambda _, items: next((item for item in items if item is not None), None), "array"),
}
