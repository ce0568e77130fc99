"""The tables that the modules of this package fill. Each function takes the run first."""

import inspect
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from site_builder.query.values import Function

_F = TypeVar("_F", bound=Function)


class Definition(NamedTuple):
    function: Function
    fewest: int
    most: int | None
    """These count a method's owner, but not the run."""

    def takes(self, count: int) -> bool:
        return self.fewest <= count and (self.most is None or count <= self.most)


FUNCTIONS: dict[str, Definition] = {}
"""With the operators."""
METHODS: dict[str, dict[str, Definition]] = {}
"""By name, then by the kind of the owner. The kind `any` stands for all that are not listed."""


def function(*names: str) -> Callable[[_F], _F]:
    def register(implementation: _F) -> _F:
        FUNCTIONS.update(dict.fromkeys(names, _definition(implementation)))
        return implementation

    return register


def method(name: str, *kinds: str) -> Callable[[_F], _F]:
    def register(implementation: _F) -> _F:
        METHODS.setdefault(name, {}).update(dict.fromkeys(kinds, _definition(implementation)))
        return implementation

    return register


def _definition(implementation: Function) -> Definition:
    parameters = list(inspect.signature(implementation).parameters.values())[1:]
    single = [each for each in parameters if each.kind is not each.VAR_POSITIONAL]
    fewest = sum(each.default is each.empty for each in single)
    return Definition(implementation, fewest, len(single) if single == parameters else None)
