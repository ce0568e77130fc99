"""Finds the function for a name, and chooses a method by the type of its owner."""

import difflib
from collections.abc import Iterable
from functools import partial

from site_builder.query.bases.functions.registry import FUNCTIONS, METHODS, Definition
from site_builder.query.bases.kinds import KINDS, label
from site_builder.query.errors import QueryError
from site_builder.query.run import Run
from site_builder.query.values import Function, Value

_TESTS = frozenset(
    (
        *("contains", "containsAll", "containsAny", "startsWith", "endsWith", "matches"),
        *("hasLink", "hasProperty", "hasTag", "inFolder", "linksTo"),
    )
)
"""Of an unset value these give false, and the other methods null."""
_EARLY_FUNCTIONS = {"empty": "isEmpty", "taggedWith": "hasTag", "linksTo": "hasLink"} | {
    name: name for name in ("contains", "containsAll", "containsAny", "inFolder", "startsWith", "endsWith")
}
"""The first versions of Bases had no methods, and took the owner as the first argument."""


def find_function(run: Run, name: str, count: int) -> Function:
    if name.startswith("."):
        return _method(run, name[1:], count)
    if name in _EARLY_FUNCTIONS and count:
        return _method(run, _EARLY_FUNCTIONS[name], count)
    if name not in FUNCTIONS:
        known = (each for each in (*FUNCTIONS, "if") if each.isidentifier())
        advice = f"; write it after a value, as in `x.{name}()`" if name in METHODS else suggestion(name, known)
        raise QueryError(f"there is no function {name}(){advice}")
    _require_count(name, [FUNCTIONS[name]], count, 0)
    return partial(FUNCTIONS[name].function, run)


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about a name that is not known."""
    by_lower_case = {each.lower(): each for each in known if len(each) < 100}
    close = difflib.get_close_matches(name[:100].lower(), by_lower_case, 1, 0.7)
    return f"; did you mean `{by_lower_case[close[0]]}`?" if close else ""


def _method(run: Run, name: str, count: int) -> Function:
    if name not in METHODS:
        raise QueryError(f"there is no function .{name}(){suggestion(name, METHODS)}")
    _require_count(name, list(METHODS[name].values()), count, 1)
    by_kind: dict[str, Function] = {kind: each.function for kind, each in METHODS[name].items()}
    if "any" not in by_kind:
        by_kind = _lenient(name, by_kind) | by_kind
    fallback = by_kind.get("any")
    by_type = {each: chosen for each, kind in KINDS.items() if (chosen := by_kind.get(kind, fallback))}

    def call(*values: Value) -> Value:
        result: Value = by_type[type(values[0])](run, *values)
        return result

    return call


def _lenient(name: str, by_kind: dict[str, Function]) -> dict[str, Function]:
    """A note may have nothing, a link where others have text, or one item where others have a list."""
    of_unset = False if name in _TESTS else None
    lenient: dict[str, Function] = {"null": lambda *_: of_unset}
    if of_text := by_kind.get("string"):
        lenient["link"] = lambda run, link, *rest: of_text(run, label(link), *rest)
    elif of_list := by_kind.get("list"):
        lenient["link"] = lenient["string"] = lambda run, item, *rest: of_list(run, [item], *rest)
    return lenient


def _require_count(name: str, definitions: list[Definition], count: int, owners: int) -> None:
    if any(each.takes(count) for each in definitions):
        return
    fewest, most = definitions[0].fewest - owners, definitions[0].most
    if most is None:
        wanted = f"{fewest} or more arguments"
    elif (most := most - owners) == fewest:
        wanted = {0: "no arguments", 1: "1 argument"}.get(most, f"{most} arguments")
    else:
        wanted = f"{fewest} or {most} arguments"
    raise QueryError(f"{name}() takes {wanted}, not {count - owners}")
