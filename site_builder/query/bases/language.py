"""What the names in one base mean."""

from collections.abc import Callable, Iterable

from site_builder.query.bases.fields import FILE_FIELDS, Read, field_reader
from site_builder.query.bases.file import is_unset
from site_builder.query.bases.functions.lookup import find_function, suggestion
from site_builder.query.bases.kinds import is_true, property_reader
from site_builder.query.bases.parser import parse
from site_builder.query.errors import QueryError
from site_builder.query.evaluator import Compiled, Evaluator, Scope
from site_builder.query.expressions import Constant, Expression
from site_builder.query.run import Run
from site_builder.query.values import File, Function, Value
from site_builder.source.yaml_nodes import Node

_LONGEST_CHAIN = 32


def expression_of(node: Node) -> Expression:
    if not isinstance(node.value, str):
        raise QueryError("YAML reads this expression as a list or a mapping; put all of it in single quotes", node.line)
    try:
        return Constant(None) if is_unset(node) else parse(node.value)
    except QueryError as problem:
        raise QueryError(problem.message, node.line) from None


class BasesLanguage:
    """A row is a File."""

    impure = frozenset(("random",))

    def __init__(self, formulas: dict[str, Node], run: Run) -> None:
        self.run, self._formulas = run, formulas
        self._evaluator = Evaluator(self, run)
        self._readers: dict[str, Read] = {}
        self._route: list[str] = []

    def compile(self, expression: Expression, line: int, variables: Iterable[str] = ()) -> Compiled:
        try:
            return self._evaluator.compile(expression, variables)
        except QueryError as problem:
            raise QueryError(problem.message, problem.line or line) from None

    def path(self, name: str, members: tuple[str, ...]) -> tuple[Compiled, int]:
        if name != "this":
            read, taken = self.reader((name, *members))
            return Compiled(lambda scope: read(scope.row)), taken - 1
        this = self.run.this
        read, taken = self.reader(members) if members else (FILE_FIELDS["file"](self.run), 0)
        known: list[Value] = []

        def of_this(_: Scope) -> Value:
            if not known:
                known.append(read(this))
            return known[0]

        return Compiled(of_this, varies=False), taken

    def reader(self, names: tuple[str, ...]) -> tuple[Read, int]:
        """Of the start of a path such as `file.tags.length`. Also how many of the names it took."""
        match names:
            case ("file", "properties", name, *_):
                return property_reader(self.run, name), 3
            case ("file", name, *_):
                if name not in FILE_FIELDS:
                    advice = suggestion(name, FILE_FIELDS) or f"; a property of the note is written `note.{name}`"
                    raise QueryError(f"there is no `file.{name}`{advice}")
                return FILE_FIELDS[name](self.run), 2
            case ("file",):
                return FILE_FIELDS["file"](self.run), 1
            case ("note" | "property", name, *_):
                return property_reader(self.run, name), 2
            case ("note",):
                return FILE_FIELDS["properties"](self.run), 1
            case ("formula", name, *_):
                return self._formula(name), 2
        return property_reader(self.run, names[0]), 1

    def member(self, name: str) -> Callable[[Value], Value]:
        return field_reader(self.run, name)

    def function(self, name: str, argument_count: int) -> Function:
        return find_function(self.run, name, argument_count)

    def is_true(self, value: Value) -> bool:
        return is_true(value)

    def _formula(self, name: str) -> Read:
        if name not in self._formulas:
            name = next((each for each in self._formulas if each.casefold() == name.casefold()), name)
        if name in self._readers:
            return self._readers[name]
        if name not in self._formulas:
            raise QueryError(f'there is no formula "{name}" under `formulas`{suggestion(name, self._formulas)}')
        if name in self._route:
            circle = " -> ".join([*self._route[self._route.index(name) :], name])
            raise QueryError(f"a formula refers to itself: {circle}")
        if len(self._route) >= _LONGEST_CHAIN:
            raise QueryError(f"formulas refer to one another more than {_LONGEST_CHAIN} deep")
        node = self._formulas[name]
        self._route.append(name)
        compiled = self.compile(expression_of(node), node.line)
        self._route.pop()
        return self._readers.setdefault(name, self._remembering(compiled, node.line))

    def _remembering(self, formula: Compiled, line: int) -> Read:
        """So a formula costs once for each row, and `random()` is the same in a sort and in its cell."""
        known: dict[File, Value] = {}

        def read(file: File) -> Value:
            if file not in known:
                try:
                    self.run.spend(formula.steps)
                    known[file] = formula.evaluate(Scope(file))
                except QueryError as problem:
                    raise type(problem)(problem.message, problem.line or line) from None
            return known[file]

        return read
