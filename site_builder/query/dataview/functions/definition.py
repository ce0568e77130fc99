"""What all functions share: checking arguments, passing null through, and applying to each item of a list."""

from functools import partial
from typing import Any, NamedTuple

from site_builder.query.dataview.semantics import type_name
from site_builder.query.errors import QueryError, WrongValue
from site_builder.query.run import Run
from site_builder.query.values import Function, Value


class Definition(NamedTuple):
    implementation: Function
    """It takes the run, and then the arguments."""
    parameters: str
    """Such as `string|link number? any*`: types as `typeof` names them, `?` for optional and `*` for any number."""
    vectorized: tuple[int, ...] = ()
    """The positions at which a list stands for each of its items."""
    on_null: Value = None
    """The result if an argument is null and its parameter does not take that."""


def bound(name: str, definition: Definition, argument_count: int, run: Run) -> Function:
    parameters = _parameters(name, definition.parameters.split(), argument_count)
    implementation = partial(definition.implementation, run)
    actions: dict[tuple[type, ...], Function] = {}

    def call(*values: Value) -> Any:
        if not (action := actions.get(types := tuple(map(type, values)))):
            action = actions[types] = choose(list(map(type_name, values)))
        return action(*values)

    def choose(kinds: list[str]) -> Function:
        if positions := [
            index for index, kind in enumerate(kinds) if kind == "array" and index in definition.vectorized
        ]:
            return partial(_for_each_item, call, positions, run)
        misfits = [kind for kind, taken in zip(kinds, parameters, strict=True) if not {kind, "any"} & taken]
        if "null" in misfits:
            return lambda *_: definition.on_null
        if misfits:
            expected = ", ".join(" or ".join(sorted(taken - {"null"})) for taken in parameters)
            raise WrongValue(f"{name}() takes ({expected}), not ({', '.join(kinds)})")
        return implementation

    return call if definition.vectorized or any("any" not in taken for taken in parameters) else implementation


def _parameters(name: str, parameters: list[str], count: int) -> list[set[str]]:
    """The types that each of the arguments may have."""
    least, most = sum(parameter[-1] not in "?*" for parameter in parameters), len(parameters)
    is_open = parameters[-1].endswith("*")
    if count < least or (count > most and not is_open):
        wanted = f"at least {least}" if is_open else str(least) if least == most else f"{least} to {most}"
        plural = "" if (least if is_open else most) == 1 else "s"
        raise QueryError(f"{name}() takes {wanted} argument{plural}, not {count}")
    return [set(parameters[min(index, most - 1)].rstrip("?*").split("|")) for index in range(count)]


def _for_each_item(call: Function, positions: list[int], run: Run, *values: Any) -> list[Value]:
    """As far as the shortest list goes. The evaluator pays for one call, and these are many."""
    arguments, results = list(values), []
    shared = [value for index, value in enumerate(values) if index not in positions]
    for items in zip(*(values[position] for position in positions), strict=False):
        for position, item in zip(positions, items, strict=True):
            arguments[position] = item
        for value in shared:
            run.handle(value)
        results.append(result := call(*arguments))
        run.handle(result)
    return results
