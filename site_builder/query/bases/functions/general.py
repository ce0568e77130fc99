"""Functions of any value, and of objects."""

from site_builder.query.bases.display import text_of
from site_builder.query.bases.functions.registry import method
from site_builder.query.bases.kinds import KINDS, entries, is_empty, is_true
from site_builder.query.bases.tags import Tag
from site_builder.query.run import Run
from site_builder.query.values import Markup, Record, Value, WebLink

_FINER_KINDS: dict[type, str] = {Tag: "tag", Markup: "html", WebLink: "url"}


@method("isTruthy", "any")
def _is_truthy(run: Run, value: Value) -> bool:
    return is_true(value)


@method("isEmpty", "any")
def _is_empty(run: Run, value: Value) -> bool:
    return is_empty(value)


@method("isType", "any")
def _is_type(run: Run, value: Value, kind: str) -> bool:
    return kind.lower() in (KINDS[type(value)], _FINER_KINDS.get(type(value)), "any")


@method("toString", "any")
def _to_string(run: Run, value: Value) -> str:
    return text_of(run, value)


@method("keys", "object")
def _keys(run: Run, owner: dict[str, Value] | Record) -> list[str]:
    return list(entries(owner))


@method("values", "object")
def _values(run: Run, owner: dict[str, Value] | Record) -> list[Value]:
    return list(entries(owner).values())
