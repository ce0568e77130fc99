"""Sorts and groups the rows of a view. Empty values come last in either direction."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from site_builder.query.bases.columns import Column, Columns
from site_builder.query.bases.comparing import natural_key, sort_key
from site_builder.query.bases.file import entry, setting
from site_builder.query.errors import QueryError
from site_builder.query.run import Run
from site_builder.query.values import File, Value, identity
from site_builder.source.yaml_nodes import Node

_T = TypeVar("_T")

_IS_DESCENDING = {"": False, "asc": False, "ascending": False, "desc": True, "descending": True}


class Order(NamedTuple):
    column: Column
    is_descending: bool

    @classmethod
    def of(cls, node: Node, columns: Columns) -> "Order":
        """Of an item of `sort`, or of `groupBy`. The first versions of Bases said `column` for `property`."""
        name = node if isinstance(node.value, str) else entry(node, "property") or entry(node, "column")
        if name is None:
            raise QueryError("a sort or a group needs a `property`, and may have a `direction`", node.line)
        if (direction := setting(node, "direction")).lower() not in _IS_DESCENDING:
            raise QueryError(
                f'a `direction` is ASC or DESC, not "{direction}"', (entry(node, "direction") or node).line
            )
        return cls(columns.named(name), _IS_DESCENDING[direction.lower()])


class Group(NamedTuple):
    value: Value
    """None for the files that have no value."""
    positions: list[int]


def sorted_files(files: Sequence[File], orders: Sequence[Order], run: Run) -> list[File]:
    """Those that no order tells apart go by name."""
    rows = sorted(files, key=lambda file: (_name_key(file.name), file.path))
    for column, is_descending in reversed(orders):
        rows = _by_values(rows, column.values(rows, run), is_descending)
    return rows


def groups_of(files: Sequence[File], order: Order, run: Run) -> list[Group]:
    """As in Obsidian, a list is one value, and so a file is in one group only."""
    groups: dict[Hashable, Group] = {}
    for position, value in enumerate(order.column.values(files, run)):
        # A list of one shows just as its item does, so they must not make two groups.
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        value = value if sort_key(value) else None
        groups.setdefault(identity(value), Group(value, [])).positions.append(position)
    return _by_values(list(groups.values()), [group.value for group in groups.values()], order.is_descending)


_name_key = lru_cache(maxsize=65536)(natural_key)


def _by_values(rows: list[_T], values: list[Value], is_descending: bool) -> list[_T]:
    keys = list(map(sort_key, values))
    filled = sorted((index for index, key in enumerate(keys) if key), key=keys.__getitem__, reverse=is_descending)
    return [rows[index] for index in filled] + [row for row, key in zip(rows, keys, strict=True) if not key]
