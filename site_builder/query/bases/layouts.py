"""Lays rows out as a table, as cards or as a list, with one block for each group."""

import math
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from site_builder import media
from site_builder.query.bases.columns import Column
from site_builder.query.bases.file import setting
from site_builder.query.bases.functions.files import as_image
from site_builder.query.bases.kinds import flattened, is_empty, numeric
from site_builder.query.bases.summaries import Summariser
from site_builder.query.errors import WrongValue
from site_builder.query.results import Block, Bullet, Bullets, Card, Cards, Table
from site_builder.query.run import Run
from site_builder.query.values import File, Link, Value
from site_builder.source.yaml_nodes import Node

_COLOUR = re.compile(r"#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)
_MARKERS: dict[str, Literal["bullet", "number", "none"]] = {"number": "number", "numbers": "number", "none": "none"}
_LONGEST_SEPARATOR = 20


class Grid(NamedTuple):
    files: Sequence[File]
    columns: Sequence[Column]
    values: Sequence[Sequence[Value]]
    """By column, then by file."""
    groups: Sequence[Sequence[int]]
    """The positions of each group's files."""

    @property
    def headers(self) -> list[str]:
        return [column.title for column in self.columns]

    def rows(self) -> list[tuple[Value, ...]]:
        cells = (column.cells(self.files, values) for column, values in zip(self.columns, self.values, strict=True))
        return list(zip(*cells, strict=True))


def tables(grid: Grid, summarisers: Sequence[Summariser | None]) -> list[Block]:
    rows = grid.rows()
    by_column = [
        each.of_groups([[values[position] for position in group] for group in grid.groups]) if each and rows else None
        for each, values in zip(summarisers, grid.values, strict=True)
    ]
    return [
        Table(
            grid.headers,
            [rows[position] for position in group],
            [summaries[index] if summaries else None for summaries in by_column] if any(by_column) else (),
        )
        for index, group in enumerate(grid.groups)
    ]


def cards(grid: Grid, view: Node, image: Column | None, run: Run) -> list[Block]:
    covers = [_cover(value, run) for value in image.values(grid.files, run)] if image else [None] * len(grid.files)
    every = list(map(Card, grid.rows(), covers))
    fit: Literal["cover", "contain"] = "contain" if setting(view, "imageFit").lower() == "contain" else "cover"
    ratio, width = _positive(view, "imageAspectRatio", 1), round(_positive(view, "cardSize", 200))
    return [Cards(grid.headers, [every[position] for position in group], fit, ratio, width) for group in grid.groups]


def _positive(view: Node, name: str, default: float) -> float:
    number = numeric(setting(view, name))
    return number if number is not None and 0 < number < math.inf else default


def _cover(value: Value, run: Run) -> Value:
    """None unless it is a colour, a web address or the name of an image."""
    first = next((each for each in flattened((value,)) if not is_empty(each)), None)
    if isinstance(first, str) and _COLOUR.fullmatch(colour := first.strip()):
        return colour
    try:
        image = as_image(run, first)
    except WrongValue:
        return None
    if image and isinstance(image.source, Link) and media.kind(image.source.path or image.source.name) != "image":
        return None
    return image


def lists(grid: Grid, view: Node) -> list[Block]:
    is_indented = setting(view, "indentProperties").lower() == "true"
    every = []
    for row in grid.rows():
        filled = [value for value in row if not is_empty(value)]
        every.append(Bullet(filled[:1], [Bullet((value,)) for value in filled[1:]]) if is_indented else Bullet(filled))
    marker = _MARKERS.get(setting(view, "markers").lower(), "bullet")
    return [Bullets([every[position] for position in group], marker, _separator(view)) for group in grid.groups]


def _separator(view: Node) -> str:
    node = view.value.get("separator") if isinstance(view.value, dict) else None
    typed = node.value[:_LONGEST_SEPARATOR] if node and isinstance(node.value, str) else ""
    return ", " if typed in ("", ",", "null") else typed
