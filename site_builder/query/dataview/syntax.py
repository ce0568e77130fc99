"""A parsed query."""

from typing import Literal, NamedTuple

from site_builder.query.expressions import Expression

# What the parser calls the operations that have no name. None can be typed as the name of a function.
NOT, INDEX, APPLY, DATE_LITERAL, LINK_LITERAL = "!", "[]", "()", "date()", "[[]]"
ITSELF = "\0"
"""As a member, the owner itself. It tells the `row` of `row[x]` from a field of that name."""


class Term(NamedTuple):
    """An expression at the top of a command or a header."""

    expression: Expression
    name: str
    """What follows its AS, or else its own text."""
    line: int


class Where(NamedTuple):
    term: Term


class SortKey(NamedTuple):
    term: Term
    is_descending: bool


class Sort(NamedTuple):
    keys: tuple[SortKey, ...]


class GroupBy(NamedTuple):
    term: Term


class Flatten(NamedTuple):
    term: Term


class Limit(NamedTuple):
    term: Term


Command = Where | Sort | GroupBy | Flatten | Limit


class Selection(NamedTuple):
    kind: Literal["tag", "path", "incoming", "outgoing"]
    name: str


class Negation(NamedTuple):
    source: "Source"


class Combination(NamedTuple):
    """From left to right: AND binds no tighter than OR."""

    first: "Source"
    rest: "tuple[tuple[bool, Source], ...]"
    """Each with whether it is joined by AND."""


Source = Selection | Negation | Combination


class Header(NamedTuple):
    kind: Literal["list", "table", "task", "calendar"]
    terms: tuple[Term, ...] = ()
    shows_id: bool = True


class Query(NamedTuple):
    header: Header
    source: Source | None
    commands: tuple[Command, ...]
