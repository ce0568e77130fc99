"""Turns an expression into a Python closure, once for all the rows of a query."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from operator import attrgetter
from types import MappingProxyType
from typing import Any, NamedTuple, Protocol

from site_builder.query.errors import QueryError, WrongValue
from site_builder.query.expressions import (
    Call,
    Conditional,
    Constant,
    Expression,
    Lambda,
    ListOf,
    Logical,
    Member,
    Name,
    ObjectOf,
)
from site_builder.query.run import CHARACTERS_PER_STEP, Run
from site_builder.query.values import File, Function, Link, Markup, Value

_DEEPEST = 150
_NO_VARIABLES: Mapping[str, Value] = MappingProxyType({})
_SMALL = frozenset((bool, int, float, type(None), datetime, File, Link))
_TEXTS = frozenset((str, Markup))
_FAULTS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


class Scope(NamedTuple):
    """What names refer to."""

    row: Any
    """Whatever the language makes a row of."""
    variables: Mapping[str, Value] = _NO_VARIABLES
    """The parameters of the lambdas around the expression."""


Evaluate = Callable[[Scope], Value]


class Compiled(NamedTuple):
    evaluate: Evaluate
    varies: bool = True
    """False if it gives the same for every row, and so is evaluated only once."""
    steps: int = 1
    """What one evaluation costs, besides the lambdas that it calls and the lists and texts that it handles."""


class Language(Protocol):
    """What the names of one query mean. A name that can never mean anything raises QueryError here, before any row."""

    def path(self, name: str, members: tuple[str, ...]) -> tuple[Compiled, int]:
        """Of a name that is no lambda's parameter, as in `file.tags.length`. Also how many of the members it took."""

    def member(self, name: str) -> Callable[[Value], Value]: ...

    def function(self, name: str, argument_count: int) -> Function:
        """Given equal arguments it gives an equal value, unless it is among `impure`."""

    def is_true(self, value: Value) -> bool: ...

    @property
    def impure(self) -> frozenset[str]: ...


class Evaluator:
    def __init__(self, language: Language, run: Run) -> None:
        self._language, self._run = language, run

    def compile(self, expression: Expression, variables: Iterable[str] = ()) -> Compiled:
        """`variables` are those that each scope will have. The caller spends `steps` for each evaluation."""
        return self._compile(expression, frozenset(variables), 0)

    def _compile(self, expression: Expression, bound: frozenset[str], depth: int) -> Compiled:
        if depth > _DEEPEST:
            raise QueryError(f"an expression is nested more than {_DEEPEST} deep; split it")

        def inner(*expressions: Expression) -> list[Compiled]:
            return [self._compile(each, bound, depth + 1) for each in expressions]

        match expression:
            case Constant(value):
                return Compiled(lambda _: value, varies=False)
            case Name() | Member():
                return self._path(expression, bound, depth)
            case Call(name, arguments):
                parts = inner(*arguments)
                call = self._call(name, self._language.function(name, len(parts)), parts)
                return _combined(call, parts, varies=name in self._language.impure)
            case Logical(is_and, operands):
                parts = inner(*operands)
                return _combined(_logical(is_and, parts, self._language.is_true), parts)
            case Conditional(condition, then, otherwise):
                parts, is_true = inner(condition, then, otherwise), self._language.is_true
                test, yes, no = map(attrgetter("evaluate"), parts)
                return _combined(lambda scope: yes(scope) if is_true(test(scope)) else no(scope), parts)
            case ListOf(items):
                parts = inner(*items)
                return _combined(self._call("a list", lambda *values: list(values), parts), parts)
            case ObjectOf(entries):
                names, parts = [name for name, _ in entries], inner(*(value for _, value in entries))
                make = self._call("an object", lambda *values: dict(zip(names, values, strict=True)), parts)
                return _combined(make, parts)
            case Lambda(parameters, body):
                return self._lambda(parameters, self._compile(body, bound | set(parameters), depth + 1))
        raise TypeError(expression)

    def _path(self, expression: Expression, bound: frozenset[str], depth: int) -> Compiled:
        members: list[str] = []
        while isinstance(expression, Member):
            members.append(expression.name)
            expression = expression.owner
        members.reverse()
        taken = 0
        if not isinstance(expression, Name):
            owner = self._compile(expression, bound, depth + len(members))
        elif (name := expression.name) in bound:
            owner = Compiled(lambda scope: scope.variables[name])
        else:
            owner, taken = self._language.path(name, tuple(members))
        for member in members[taken:]:
            owner = _combined(self._call(f".{member}", self._language.member(member), [owner]), [owner])
        return owner

    def _call(self, name: str, function: Function, parts: list[Compiled]) -> Evaluate:
        """Every list, object and long text that goes in or comes out is paid for here, and so no function need be."""
        arguments, handle = [part.evaluate for part in parts], self._run.handle
        # Most calls are operators, and a comprehension would take a third of their time.
        left, right = arguments if len(arguments) == 2 else (None, None)

        def call(scope: Scope) -> Value:
            values: list[Any] = (
                [left(scope), right(scope)] if left and right else [evaluate(scope) for evaluate in arguments]
            )
            for value in values:
                if (kind := type(value)) not in _SMALL and (kind not in _TEXTS or len(value) >= CHARACTERS_PER_STEP):
                    handle(value)
            try:
                result: Value = function(*values)
            except _FAULTS:
                raise WrongValue(f"{name.lstrip('.')} cannot take {_kinds(values)}") from None
            if type(result) not in _SMALL:
                handle(result)
            return result

        return call

    def _lambda(self, parameters: tuple[str, ...], body: Compiled) -> Compiled:
        evaluate, steps, spend = body.evaluate, body.steps + 1, self._run.spend
        unset = dict.fromkeys(parameters)

        def close(scope: Scope) -> Value:
            def function(*values: Value) -> Value:
                spend(steps)
                given = dict(zip(parameters, values, strict=False))
                return evaluate(Scope(scope.row, {**scope.variables, **unset, **given}))

            return function

        return Compiled(close)


def _logical(is_and: bool, parts: list[Compiled], is_true: Callable[[Value], bool]) -> Evaluate:
    operands = [part.evaluate for part in parts]

    def evaluate(scope: Scope) -> Value:
        for operand in operands:
            value = operand(scope)
            if (value is True or (value is not False and is_true(value))) is not is_and:
                return not is_and
        return is_and

    return evaluate


def _combined(evaluate: Evaluate, parts: list[Compiled], *, varies: bool = False) -> Compiled:
    if varies or any(part.varies for part in parts):
        return Compiled(evaluate, steps=1 + sum(part.steps for part in parts))
    known: list[Value] = []

    def once(scope: Scope) -> Value:
        if not known:
            known.append(evaluate(scope))
        return known[0]

    return Compiled(once, varies=False)


def _kinds(values: list[Value]) -> str:
    """Never the values themselves, since a warning may reach someone who cannot read them."""
    names = {"NoneType": "nothing", "bool": "a boolean", "int": "a number", "float": "a number", "str": "text"}
    names |= {"Markup": "text", "datetime": "a date", "dict": "an object", "Image": "an image", "Icon": "an icon"}
    kinds = (type(value).__name__ for value in values)
    return " and ".join(names.get(kind, f"a {kind.lower()}") for kind in kinds) or "no arguments"
