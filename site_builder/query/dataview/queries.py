"""Runs a Dataview query, and gives what it shows."""

from datetime import datetime
from functools import partial
from itertools import chain

from site_builder.query.dataview.commands import Rows, value_of
from site_builder.query.dataview.pages import Pages
from site_builder.query.dataview.parser import parse_inline, parse_query
from site_builder.query.dataview.rows import Shape, row_id
from site_builder.query.dataview.semantics import as_text
from site_builder.query.dataview.sources import selected
from site_builder.query.dataview.syntax import GroupBy, Header
from site_builder.query.dataview.task_lists import task_blocks
from site_builder.query.dates import start_of_day
from site_builder.query.errors import QueryError
from site_builder.query.evaluator import Scope
from site_builder.query.results import Block, Bullet, Bullets, Inline, Result, Style, Table
from site_builder.query.run import Run
from site_builder.query.values import Value

_MOST_GROUPINGS = 20


def run_block(text: str, run: Run) -> Result:
    header, source, commands = parse_query(text)
    groupings = [command for command in commands if isinstance(command, GroupBy)]
    if len(groupings) > _MOST_GROUPINGS:
        raise QueryError(f"GROUP BY is used more than {_MOST_GROUPINGS} times", groupings[_MOST_GROUPINGS].term.line)
    pages, files = Pages(run), selected(source, run)
    run.spend(len(files))
    if header.kind == "task":
        tasks = list(chain.from_iterable(map(run.facts.column("tasks"), files)))
        run.spend(len(tasks))
        rows = Rows(list(map(Scope, tasks)), Shape("task"), pages)
    else:
        rows = Rows(list(map(Scope, files)), Shape("page"), pages)
    for command in commands:
        # A calendar has its own groups.
        if header.kind != "calendar" or not isinstance(command, GroupBy):
            rows.apply(command)
    run.require_rows(len(rows.scopes))
    return Result(_blocks(header, rows, run), _style(run))


def run_inline(text: str, run: Run) -> Result:
    return Result([Inline(value_of(parse_inline(text), Pages(run)))], _style(run))


def _style(run: Run) -> Style:
    return Style(partial(as_text, language=run.language), has_check_boxes=False, has_lists_in_cells=True)


def _blocks(header: Header, rows: Rows, run: Run) -> list[Block]:
    if header.kind == "task":
        return task_blocks(rows.scopes, run)[0]
    if header.kind == "calendar":
        return [_calendar(header, rows, run)]
    table = [[row_id(scope), *values] if header.shows_id else values for scope, *values in rows.columns(header.terms)]
    if header.kind == "list":
        return [Bullets([_bullet(values, run) for values in table], separator=": ")]
    names = [term.name for term in header.terms]
    first = rows.shape.group_name if rows.shape.kind == "group" else "File"
    return [Table([first, *names] if header.shows_id else names, table, shows_count=True)]


def _bullet(values: list[Value], run: Run) -> Bullet:
    """A list is shown below the bullet, after the colon that follows the id."""
    *first, last = values
    if not isinstance(last, list):
        return Bullet(values)
    run.handle(last)
    return Bullet([*first, ""], [_bullet([item], run) for item in last])


def _calendar(header: Header, rows: Rows, run: Run) -> Block:
    days: dict[datetime, dict[Value, None]] = {}
    has_other_values = False
    for scope, value in rows.columns(header.terms):
        run.handle(value)
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, datetime):
                days.setdefault(start_of_day(each), {})[row_id(scope)] = None
            has_other_values = has_other_values or each is not None
    if has_other_values and not days:
        raise QueryError("CALENDAR needs a field that holds dates", header.terms[0].line)
    return Bullets([Bullet([day], [Bullet([link]) for link in days[day]]) for day in sorted(days)])
