"""WHERE, SORT, GROUP BY, FLATTEN and LIMIT, each of which makes new rows of the rows before it."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import itemgetter
from typing import Any

from site_builder.query.dataview.language import Dataview
from site_builder.query.dataview.pages import Pages
from site_builder.query.dataview.rows import Group, Shape, as_value
from site_builder.query.dataview.semantics import is_true, sort_key, type_name
from site_builder.query.dataview.syntax import Command, Flatten, GroupBy, Limit, Sort, SortKey, Term, Where
from site_builder.query.errors import QueryError, WrongValue
from site_builder.query.evaluator import Evaluator, Scope
from site_builder.query.values import Value

_NO_ROW = Shape("none")
_FAILED = object()
_VARIABLES_PER_STEP = 10


@contextmanager
def _blamed(term: Term) -> Iterator[None]:
    try:
        yield
    except QueryError as error:
        raise QueryError(error.message, error.line or term.line) from None
    except RecursionError:
        raise QueryError("an expression is nested too deep, or a function calls itself", term.line) from None


def value_of(term: Term, pages: Pages) -> Value:
    """Of an expression that belongs to no row."""
    with _blamed(term):
        compiled = Evaluator(Dataview(pages, _NO_ROW), pages.run).compile(term.expression)
        pages.run.spend(compiled.steps)
        return compiled.evaluate(Scope(None))


class Rows:
    def __init__(self, scopes: list[Scope], shape: Shape, pages: Pages) -> None:
        self.scopes, self.shape, self._pages, self._run = scopes, shape, pages, pages.run

    def apply(self, command: Command) -> None:
        match command:
            case Where(term):
                self.scopes = [scope for scope, value in self._evaluated(term) if value is True or is_true(value)]
            case Sort(keys):
                self._sort(keys)
            case GroupBy(term):
                self._group(term)
            case Flatten(term):
                self._flatten(term)
            case Limit(term):
                self._limit(term)

    def columns(self, terms: Sequence[Term], convert: Callable[[Any], Any] | None = None) -> list[tuple[Any, ...]]:
        """Each scope that is left, followed by its values."""
        table: list[tuple[Any, ...]] = [(scope,) for scope in self.scopes]
        for term in terms:
            with _blamed(term):
                values = self._values(term, [row[0] for row in table])
                table = [
                    (*row, convert(value) if convert else value)
                    for row, value in zip(table, values, strict=True)
                    if value is not _FAILED
                ]
        return table

    def _evaluated(self, term: Term) -> Iterator[tuple[Scope, Value]]:
        with _blamed(term):
            values = self._values(term, self.scopes)
        return (pair for pair in zip(self.scopes, values, strict=True) if pair[1] is not _FAILED)

    def _values(self, term: Term, scopes: list[Scope]) -> list[Any]:
        """As in Dataview, a row that the expression does not fit is left out, unless it fits none."""
        evaluator = Evaluator(Dataview(self._pages, self.shape), self._run)
        evaluate, _, steps = evaluator.compile(term.expression, self.shape.variables)
        self._run.spend(steps * len(scopes))
        values: list[Any] = []
        first_fault, faults = "", 0
        for scope in scopes:
            try:
                values.append(evaluate(scope))
            except WrongValue as error:
                first_fault, faults = first_fault or error.message, faults + 1
                values.append(_FAILED)
        if faults and faults == len(scopes):
            raise QueryError(f"it fails for every row: {first_fault}")
        return values

    def _sort_key(self, value: Value) -> tuple[Any, ...]:
        if isinstance(value, (str, list, dict)):
            self._run.handle(value)
        return sort_key(value)

    def _sort(self, keys: Sequence[SortKey]) -> None:
        table = self.columns([key.term for key in keys], self._sort_key)
        for column, key in reversed(list(enumerate(keys, 1))):
            table.sort(key=itemgetter(column), reverse=key.is_descending)
        self.scopes = [row[0] for row in table]

    def _group(self, term: Term) -> None:
        groups: dict[tuple[Any, ...], tuple[Group, list[Value]]] = {}
        keyed = self.columns([term], lambda value: (self._sort_key(value), value))
        for number, (scope, (order, key)) in enumerate(keyed):
            if order not in groups:
                groups[order] = Group(key, []), []
            group, records = groups[order]
            group.rows.append(scope)
            records.append(as_value(scope, self._pages, number))
        self.scopes = [
            Scope(group, {"key": group.key, "rows": records, term.name: group.key})
            for group, records in map(groups.__getitem__, sorted(groups))
        ]
        self.shape = Shape("group", frozenset(("key", "rows", term.name)), term.name)

    def _flatten(self, term: Term) -> None:
        scopes: list[Scope] = []
        with _blamed(term):
            for (row, variables), value in self._evaluated(term):
                items = value if isinstance(value, list) else [value]
                self._run.require_rows(len(scopes) + len(items))
                self._run.spend(len(items) * (1 + len(variables) // _VARIABLES_PER_STEP))
                scopes += [Scope(row, {**variables, term.name: item}) for item in items]
        self.scopes, self.shape = scopes, self.shape._replace(variables=self.shape.variables | {term.name})

    def _limit(self, term: Term) -> None:
        limit = value_of(term, self._pages)
        if isinstance(limit, bool) or not isinstance(limit, int | float) or math.isnan(limit):
            raise QueryError(f"LIMIT needs a number, not a value of the type {type_name(limit)}", term.line)
        if limit < len(self.scopes):
            self.scopes = self.scopes[: int(max(limit, -len(self.scopes)))]
