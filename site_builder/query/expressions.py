"""The syntax tree that both parsers make of an expression."""

from msgspec import Struct

from site_builder.query.values import Value


class Expression(Struct, frozen=True):
    pass


class Constant(Expression, frozen=True):
    value: Value


class Name(Expression, frozen=True):
    name: str


class Member(Expression, frozen=True):
    """`owner.name`, or `owner["name"]` with a constant name."""

    owner: Expression
    name: str


class Call(Expression, frozen=True):
    """Of what the language calls `name`: a function, a method (`.round`), an operator (`+`) or an index (`[]`)."""

    name: str
    arguments: tuple[Expression, ...]


class Logical(Expression, frozen=True):
    """Gives true or false, and evaluates no more operands than it must."""

    is_and: bool
    operands: tuple[Expression, ...]


class Conditional(Expression, frozen=True):
    """Evaluates only the branch that is chosen."""

    condition: Expression
    then: Expression
    otherwise: Expression


class ListOf(Expression, frozen=True):
    items: tuple[Expression, ...]


class ObjectOf(Expression, frozen=True):
    entries: tuple[tuple[str, Expression], ...]


class Lambda(Expression, frozen=True):
    parameters: tuple[str, ...]
    body: Expression
