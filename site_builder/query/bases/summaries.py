"""The summaries below the columns of a table: Obsidian's own, and those that the base defines."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from site_builder.query.bases.attempts import attempted
from site_builder.query.bases.columns import Column, PropertyId
from site_builder.query.bases.file import is_unset, section
from site_builder.query.bases.functions import numbers
from site_builder.query.bases.functions.lists import unique
from site_builder.query.bases.functions.lookup import suggestion
from site_builder.query.bases.kinds import is_empty
from site_builder.query.bases.language import BasesLanguage, expression_of
from site_builder.query.errors import QueryError
from site_builder.query.evaluator import Scope
from site_builder.query.results import Summary
from site_builder.query.run import Run
from site_builder.query.values import Duration, Value
from site_builder.source.yaml_nodes import Node

_Summarise = Callable[[Run, list[Value]], Value]


def _to_two_places(statistic: Callable[[Run, list[Value]], float | None]) -> _Summarise:
    return lambda run, values: None if (exact := statistic(run, values)) is None else numbers.rounded(run, exact, 2)


def _range(run: Run, values: list[Value]) -> Value:
    if found := numbers.numbers_in(values):
        largest, smallest = max(found), min(found)
        # The error of the subtraction is in the last digit of the operands, not in that of the difference.
        return numbers.rounded(run, largest - smallest, 14 - len(f"{max(largest, -smallest):.0f}"))
    if not (dates := numbers.dates_in(values)):
        return None
    length = max(dates) - min(dates)
    hours, seconds = divmod(length.seconds, 3600)
    return Duration(days=length.days, hours=hours, minutes=seconds // 60, seconds=seconds % 60)


_BUILT_IN: dict[str, _Summarise] = {
    "Average": _to_two_places(numbers.mean),
    "Min": numbers.smallest,
    "Max": numbers.largest,
    "Sum": lambda run, values: numbers.total(run, values) if numbers.numbers_in(values) else None,
    "Range": _range,
    "Median": numbers.median,
    "Stddev": _to_two_places(numbers.deviation),
    "Earliest": numbers.earliest,
    "Latest": numbers.latest,
    "Checked": lambda _, values: sum(value is True for value in values),
    "Unchecked": lambda _, values: sum(value is False for value in values),
    "Empty": lambda _, values: sum(map(is_empty, values)),
    "Filled": lambda _, values: len(values) - sum(map(is_empty, values)),
    "Unique": lambda run, values: len(unique(run, [value for value in values if not is_empty(value)])),
}


class Summariser(NamedTuple):
    name: str
    summarise: Callable[[list[Value]], Value]
    line: int

    def of_groups(self, groups: Sequence[list[Value]]) -> list[Summary]:
        values, _ = attempted(self.summarise, groups, self.line)
        return [Summary(self.name, value) for value in values]


def summarisers(base: Node, view: Node, columns: Sequence[Column], language: BasesLanguage) -> list[Summariser | None]:
    """One for each column."""
    chosen = {PropertyId.of(name).key: node for name, node in section(view, "summaries").items() if not is_unset(node)}
    nodes = (chosen.get(column.id.key) for column in columns)
    return [_summariser(node, section(base, "summaries"), language) if node else None for node in nodes]


def _summariser(choice: Node, custom: dict[str, Node], language: BasesLanguage) -> Summariser:
    run, typed, known = language.run, choice.text(), [*custom, *_BUILT_IN]
    name = typed if typed in known else next((each for each in known if each.casefold() == typed.casefold()), None)
    if name is None:
        advice = suggestion(typed, known) or f"; define it under `summaries`, or use one of {', '.join(_BUILT_IN)}"
        raise QueryError(f'there is no summary "{typed}"{advice}', choice.line)
    if name not in custom:
        return Summariser(name, partial(_BUILT_IN[name], run), choice.line)
    formula = language.compile(expression_of(custom[name]), custom[name].line, ["values"])

    def summarise(values: list[Value]) -> Value:
        run.spend(formula.steps)
        return formula.evaluate(Scope(run.this, {"values": values}))

    return Summariser(name, summarise, custom[name].line)
