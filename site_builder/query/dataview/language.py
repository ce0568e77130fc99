"""What names mean to the evaluator, at one point of a Dataview query."""

from collections.abc import Callable
from functools import cache, partial

from site_builder.query.dataview import syntax
from site_builder.query.dataview.functions import function
from site_builder.query.dataview.items import OF_TASKS
from site_builder.query.dataview.literals import named_date, parse_date, parse_link
from site_builder.query.dataview.members import indexed, member
from site_builder.query.dataview.operators import OPERATORS, operator
from site_builder.query.dataview.pages import Page, Pages
from site_builder.query.dataview.rows import Shape, as_value
from site_builder.query.dataview.semantics import is_true
from site_builder.query.errors import WrongValue
from site_builder.query.evaluator import Compiled, Scope
from site_builder.query.values import Function, Value


class Dataview:
    impure: frozenset[str] = frozenset()
    is_true = staticmethod(is_true)

    def __init__(self, pages: Pages, shape: Shape) -> None:
        self._pages, self._shape, self._run = pages, shape, pages.run

    def path(self, name: str, members: tuple[str, ...]) -> tuple[Compiled, int]:
        if name == "this":
            return self._this(members)
        if name != "row" or not members:
            return self._field(name, members)
        if members[0] == syntax.ITSELF:
            return Compiled(lambda scope: as_value(scope, self._pages)), 1
        compiled, taken = self._this(members[1:]) if members[0] == "this" else self._field(members[0], members[1:])
        return compiled, taken + 1

    def _this(self, members: tuple[str, ...]) -> tuple[Compiled, int]:
        this = self._run.this
        if not members:
            return Compiled(lambda _: Page(self._pages, this), varies=False), 0
        read, taken = self._pages.reader(members[0], members[1:])
        value = read(this)
        return Compiled(lambda _: value, varies=False), taken + 1

    def _field(self, name: str, members: tuple[str, ...]) -> tuple[Compiled, int]:
        kind = self._shape.kind
        if name in self._shape.variables:
            return Compiled(lambda scope: scope.variables[name]), 0
        if kind in ("group", "none"):
            return Compiled(lambda _: None, varies=False), 0
        if kind == "task" and name != "file":
            return Compiled(self._task_field(name)), 0
        read, taken = self._pages.reader(name, members)
        if kind == "task":
            return Compiled(lambda scope: read(scope.row.file)), taken
        return Compiled(lambda scope: read(scope.row)), taken

    def _task_field(self, name: str) -> Callable[[Scope], Value]:
        """The page's column is asked for only if some task lacks the field, or a hidden `status` would be warned of."""
        if implicit := OF_TASKS.get(name):
            return lambda scope: implicit(scope.row)
        column = cache(partial(self._run.facts.column, "field", name))

        def read(scope: Scope) -> Value:
            fields = scope.row.fields
            value: Value = fields[name] if name in fields else column()(scope.row.file)
            return value

        return read

    def member(self, name: str) -> Callable[[Value], Value]:
        pages = self._pages
        return (lambda value: value) if name == syntax.ITSELF else lambda value: member(value, name, pages)

    def function(self, name: str, argument_count: int) -> Function:
        run = self._run
        match name:
            case syntax.NOT:
                return lambda value: not is_true(value)
            case syntax.INDEX:
                return lambda value, index: indexed(value, index, self._pages)
            case syntax.APPLY:
                return _applied
            case syntax.DATE_LITERAL:
                return lambda text: named_date(text.lower(), run) or parse_date(text, run.zone)
            case syntax.LINK_LITERAL:
                return lambda text: parse_link(text, run.this, run)
        return operator(name, run) if name in OPERATORS else function(name, argument_count, run)


def _applied(callee: Value, *arguments: Value) -> Value:
    if not callable(callee):
        raise WrongValue("only a function can be called; write `contains(a, b)`, for example, not `a.contains(b)`")
    result: Value = callee(*arguments)
    return result
