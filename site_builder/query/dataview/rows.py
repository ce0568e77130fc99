"""The rows that pass from one command to the next."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from site_builder.query.dataview.items import ListItem
from site_builder.query.dataview.pages import Page, Pages
from site_builder.query.evaluator import Scope
from site_builder.query.values import File, Record, Value


class Group(NamedTuple):
    key: Value
    rows: list[Scope]


class Shape(NamedTuple):
    """What all the rows have in common at one point of a query."""

    kind: Literal["page", "task", "group", "none"]
    """Each Scope's `row` is then a File, a ListItem, a Group or None."""
    variables: frozenset[str] = frozenset()
    """The names that FLATTEN and GROUP BY have given. Their values are each Scope's `variables`."""
    group_name: str = ""


def row_id(scope: Scope) -> Value:
    """What a list or a table shows first."""
    row: File | Group = scope.row
    return row.key if isinstance(row, Group) else row.link()


class Row(Record):
    """A row as a value: one of a group's `rows`."""

    __slots__ = ("_key", "_pages", "_scope")

    def __init__(self, scope: Scope, pages: Pages, number: int = 0) -> None:
        """`number` tells the rows of one command apart."""
        self._scope, self._pages, self._key = scope, pages, (number,)

    @property
    def key(self) -> tuple[int]:
        return self._key

    def get(self, name: str) -> Value:
        row, variables = self._scope
        if name in variables:
            return variables[name]
        if isinstance(row, ListItem):
            return row.get(name) if row.has(name) else self._pages.reader(name)[0](row.file)
        return self._pages.reader(name)[0](row) if isinstance(row, File) else None

    def names(self) -> Iterable[str]:
        row, variables = self._scope
        own, file = (row.names(), row.file) if isinstance(row, ListItem) else ((), row)
        inherited = Page(self._pages, file).names() if isinstance(file, File) else ()
        return dict.fromkeys((*own, *inherited, *variables))


def as_value(scope: Scope, pages: Pages, number: int = 0) -> Record:
    is_plain_page = isinstance(scope.row, File) and not scope.variables
    return Page(pages, scope.row) if is_plain_page else Row(scope, pages, number)
