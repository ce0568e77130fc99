"""The functions of Dataview's query language."""

from difflib import get_close_matches

from site_builder.query.dataview.functions import (
    aggregates,
    conversions,
    dates,
    links,
    lists,
    numbers,
    searching,
    texts,
)
from site_builder.query.dataview.functions.definition import bound
from site_builder.query.errors import QueryError
from site_builder.query.run import Run
from site_builder.query.values import Function

__all__: list[str] = []

_DEFINITIONS = {
    name: definition
    for family in (aggregates, conversions, dates, links, lists, numbers, searching, texts)
    for name, definition in family.DEFINITIONS.items()
}
_LONGEST_NAME = 40


def function(name: str, argument_count: int, run: Run) -> Function:
    """A name may be in any letter case."""
    if not (definition := _DEFINITIONS.get(name.lower())):
        near = get_close_matches(name[:_LONGEST_NAME].lower(), _DEFINITIONS, n=1)
        raise QueryError(f"there is no function {name}()" + (f"; did you mean {near[0]}()?" if near else ""))
    return bound(name.lower(), definition, argument_count, run)
