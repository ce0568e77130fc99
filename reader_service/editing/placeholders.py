"""Fills in a template's `{{title}}`, `{{date}}` and `{{time}}`, as Obsidian does."""

import json
import re
import secrets
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache
from typing import NamedTuple

from site_builder.diagnostics import Refused
from site_builder.query.errors import QueryError
from site_builder.query.formats.dates import format_moment
from site_builder.source.config import Limits
from site_builder.source.frontmatter import split_frontmatter
from site_builder.source.yaml_nodes import InvalidYaml, Node, read_yaml

_PLACEHOLDER = re.compile(r"\{\{(?:title|(date|time)(?::([^{}\n]{1,200}))?)\}\}", re.IGNORECASE | re.ASCII)
_LIMITS = Limits()


class Formats(NamedTuple):
    """In Moment's notation. An empty one is Obsidian's default."""

    date: str
    time: str
    language: str


def fill(template: str, title: str, now: datetime, formats: Formats) -> str:
    usual = {"date": formats.date or "YYYY-MM-DD", "time": formats.time or "HH:mm"}

    @cache
    def value(placeholder: str, what: str | None, pattern: str | None) -> str:
        try:
            return format_moment(now, pattern or usual[what.lower()], formats.language) if what else title
        except QueryError:
            return placeholder

    def replace(found: re.Match[str]) -> str:
        return value(found[0], found[1], found[2])

    try:
        split = split_frontmatter(template)
    except Refused:
        return _PLACEHOLDER.sub(replace, template)
    opening, yaml, closing = template[: len(template) - len(split.body)].partition(split.frontmatter or "\0")
    return opening + _fill_yaml(yaml, replace) + closing + _PLACEHOLDER.sub(replace, split.body)


def _fill_yaml(yaml: str, replace: Callable[[re.Match[str]], str]) -> str:
    """A title such as `'Tis, or not` would break the YAML or change its meaning, so such a value gets quotes."""
    values: list[str] = []
    word = f"x{secrets.token_hex(8)}"

    def stand_in(found: re.Match[str]) -> str:
        values.append(replace(found))
        return f"{word}{len(values) - 1}x"

    def filled(text: str) -> str:
        return re.sub(rf"{word}(\d+)x", lambda found: values[int(found[1])], text)

    marked = _PLACEHOLDER.sub(stand_in, yaml)
    scalars = _scalars(marked) if len(yaml) <= _LIMITS.frontmatter_bytes else []
    wanted = [filled(node.plain()) for node in scalars]
    if not scalars or [node.value for node in _scalars(filled(marked))] == wanted:
        return filled(marked)
    for node, text in reversed(list(zip(scalars, wanted, strict=True))):
        start, end = node.span
        typed = marked[start:end].rstrip()
        if word in typed and [each.value for each in _scalars(f"[{filled(typed)}]")] != [text]:
            marked = marked[:start] + json.dumps(text, ensure_ascii=False) + marked[start + len(typed) :]
    return filled(marked)


def _scalars(yaml: str) -> list[Node]:
    """In their order; none if it cannot be read."""

    def within(node: Node) -> Iterator[Node]:
        if isinstance(node.value, str):
            yield node
        else:
            for child in node.value.values() if isinstance(node.value, dict) else node.value:
                yield from within(child)

    try:
        return list(within(read_yaml(yaml, 1, _LIMITS.nesting)))
    except InvalidYaml:
        return []
