"""Runs one view of a base."""

from functools import partial

from site_builder.query.bases import layouts
from site_builder.query.bases.columns import Columns
from site_builder.query.bases.display import text_of
from site_builder.query.bases.file import entry, items, read_base, section, setting, views_of
from site_builder.query.bases.filters import matching_files
from site_builder.query.bases.kinds import numeric
from site_builder.query.bases.language import BasesLanguage
from site_builder.query.bases.ordering import Order, groups_of, sorted_files
from site_builder.query.bases.summaries import summarisers
from site_builder.query.errors import QueryError
from site_builder.query.results import Block, Heading, Result, Style
from site_builder.query.run import Run
from site_builder.source.yaml_nodes import Node

_NO_VALUE = "None"


def run_base(text: str, view: int, run: Run) -> Result:
    """`view` is an index into `view_names`."""
    base = read_base(text)
    chosen = views_of(base)[view]
    try:
        blocks = _blocks(base, chosen, run)
    except RecursionError:
        # Formulas and expressions each have a limit on their depth, but one can hold the other.
        raise QueryError("its formulas or their values are nested too deeply; simplify them", chosen.line) from None
    return Result(blocks, Style(partial(text_of, run), has_check_boxes=True, has_lists_in_cells=False))


def _blocks(base: Node, view: Node, run: Run) -> list[Block]:
    language = BasesLanguage(section(base, "formulas"), run)
    columns, layout = Columns(base, language), setting(view, "type").lower() or "table"
    shown = list(map(columns.named, items(view, "order") or [Node("file.name", view.line)]))
    orders = [Order.of(node, columns) for node in items(view, "sort")]
    grouping = next((Order.of(node, columns) for node in items(view, "groupBy")), None)
    limit = _limit(view)

    filters = [node for node in (entry(base, "filters"), entry(view, "filters")) if node]
    files = sorted_files(matching_files(filters, language), orders, run)[:limit]
    run.require_rows(len(files))
    groups = groups_of(files, grouping, run) if grouping else []
    positions = [group.positions for group in groups] or [list(range(len(files)))]
    grid = layouts.Grid(files, shown, [column.values(files, run) for column in shown], positions)

    if layout == "table":
        blocks = layouts.tables(grid, summarisers(base, view, shown, language))
    elif layout == "cards":
        image = entry(view, "image")
        blocks = layouts.cards(grid, view, columns.named(image) if image else None, run)
    else:
        blocks = layouts.lists(grid, view)
    if not grouping or not groups:
        return blocks
    headings = (
        Heading(_NO_VALUE if value is None else value, grouping.column.title, len(rows)) for value, rows in groups
    )
    return [block for pair in zip(headings, blocks, strict=True) for block in pair]


def _limit(view: Node) -> int | None:
    """To Obsidian a limit of 0 is none."""
    if (node := entry(view, "limit")) is None:
        return None
    if not isinstance(limit := numeric(node.text()), int) or limit < 0:
        raise QueryError(f'`limit` takes a whole number of rows, not "{node.text()}"', node.line)
    return limit or None
