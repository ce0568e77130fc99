"""Functions of lists. None changes the list that it is given."""

from collections.abc import Hashable
from typing import TypeVar

from site_builder.query.bases.comparing import Members, has_item, sort_key
from site_builder.query.bases.display import joined, text_of
from site_builder.query.bases.functions.registry import function, method
from site_builder.query.bases.kinds import flattened, is_true
from site_builder.query.run import Run
from site_builder.query.values import Function, Value, identity

_Sliced = TypeVar("_Sliced", str, list[Value])


@function("list")
def _list(run: Run, value: Value) -> list[Value]:
    return value if isinstance(value, list) else [] if value is None else [value]


@method("contains", "list")
def _contains(run: Run, items: list[Value], wanted: Value) -> bool:
    return has_item(items, wanted)


@method("containsAll", "list")
def _contains_all(run: Run, items: list[Value], first: Value, *others: Value) -> bool:
    """A list among the arguments stands for its items, here and in `containsAny`."""
    return all(map(Members(flattened(items)).__contains__, flattened((first, *others))))


@method("containsAny", "list")
def _contains_any(run: Run, items: list[Value], first: Value, *others: Value) -> bool:
    if not others and not isinstance(first, list):
        return has_item(items, first)
    return any(map(Members(flattened(items)).__contains__, flattened((first, *others))))


@method("filter", "list")
def _filter(run: Run, items: list[Value], keeps: Function) -> list[Value]:
    return [item for index, item in enumerate(items) if is_true(keeps(item, index))]


@method("map", "list")
def _map(run: Run, items: list[Value], change: Function) -> list[Value]:
    return [change(item, index) for index, item in enumerate(items)]


@method("reduce", "list")
def _reduce(run: Run, items: list[Value], step: Function, result: Value = None) -> Value:
    for index, item in enumerate(items):
        result = step(item, index, result)
    return result


@method("flat", "list")
def _flat(run: Run, items: list[Value]) -> list[Value]:
    return list(flattened(items))


@method("join", "list")
def _join(run: Run, items: list[Value], separator: Value = ",") -> str:
    return joined(run, items, text_of(run, separator))


@method("reverse", "list", "string")
def _reverse(run: Run, items: _Sliced) -> _Sliced:
    return items[::-1]


@method("slice", "list", "string")
def _slice(run: Run, items: _Sliced, start: float, end: float | None = None) -> _Sliced:
    def position(index: float) -> int:
        return int(min(max(index, -len(items)), len(items)))

    return items[position(start) : None if end is None else position(end)]


@method("sort", "list")
def _sort(run: Run, items: list[Value]) -> list[Value]:
    return sorted(items, key=lambda item: (not (key := sort_key(item)), key))


@method("unique", "list")
def unique(run: Run, items: list[Value]) -> list[Value]:
    first: dict[Hashable, Value] = {}
    for item in items:
        first.setdefault(identity(item), item)
    return list(first.values())
