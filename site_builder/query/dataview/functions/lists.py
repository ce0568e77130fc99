"""Functions that make lists and objects."""

from collections.abc import Iterator
from typing import Any

from site_builder.query.dataview.functions.definition import Definition
from site_builder.query.dataview.functions.markup import cutter, is_all_markdown, like
from site_builder.query.dataview.functions.numbers import whole
from site_builder.query.dataview.members import member
from site_builder.query.dataview.pages import Pages
from site_builder.query.dataview.semantics import is_true, sort_key, type_name
from site_builder.query.errors import WrongValue
from site_builder.query.run import Run
from site_builder.query.values import Function, Markup, Record, Value, concatenated


def _object(_: Run, *arguments: Value) -> dict[str, Value]:
    if len(arguments) % 2:
        raise WrongValue("object() takes a value for each key")
    for key in arguments[::2]:
        if not isinstance(key, str):
            raise WrongValue(f"object() takes keys that are strings, not {type_name(key)}")
    return dict(zip(map(str, arguments[::2]), arguments[1::2], strict=True))


def _extract(run: Run, value: Value, *keys: str) -> dict[str, Value]:
    run.spend(len(keys))
    pages = Pages(run)
    return {str(key): member(value, str(key), pages) for key in keys}


def _length(_: Run, value: Any) -> int:
    return sum(1 for _name in value.names()) if isinstance(value, Record) else len(value)


def _sort(_: Run, items: Value, key: Function | None = None) -> Value:
    if not isinstance(items, list):
        return items
    return sorted(items, key=(lambda item: sort_key(key(item))) if key else sort_key)


def _reverse(run: Run, value: Value) -> Value:
    if isinstance(value, Markup) and not is_all_markdown(value):
        cut = cutter(run, value)
        return concatenated(cut(index, index + 1) for index in reversed(range(len(value))))
    if isinstance(value, str):
        return like(value, value[::-1])
    return value[::-1] if isinstance(value, list) else value


def _unique(_: Run, items: list[Value]) -> list[Value]:
    """Sorted, as in Dataview."""
    firsts = {sort_key(item): item for item in reversed(items)}
    return [firsts[key] for key in sorted(firsts)]


def _flattened(items: list[Value], depth: float) -> Iterator[Value]:
    for item in items:
        if depth >= 1 and isinstance(item, list):
            yield from _flattened(item, depth - 1)
        else:
            yield item


def _slice(_: Run, items: list[Value], start: float = 0, end: float | None = None) -> list[Value]:
    return items[whole(start) : None if end is None else whole(end)]


DEFINITIONS = {
    "list": Definition(lambda _, *items: list(items), "any*"),
    "array": Definition(lambda _, *items: list(items), "any*"),
    "object": Definition(_object, "any*"),
    "extract": Definition(_extract, "any string*", (0,)),
    "length": Definition(_length, "array|object|string", on_null=0),
    "sort": Definition(_sort, "any function?"),
    "reverse": Definition(_reverse, "any"),
    "unique": Definition(_unique, "array"),
    "filter": Definition(lambda _, items, test: [item for item in items if is_true(test(item))], "array function"),
    "map": Definition(lambda _, items, convert: list(map(convert, items)), "array function"),
    "flat": Definition(lambda _, items, depth=1: list(_flattened(items, depth)), "array number?"),
    "slice": Definition(_slice, "array number? number?"),
}
