"""The types of Bases, and what counts as true, as empty or as a number."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime

from site_builder.query.bases.tags import Tag, as_tags
from site_builder.query.run import Run
from site_builder.query.values import (
    Duration,
    File,
    Icon,
    Image,
    Link,
    Markup,
    Record,
    Regex,
    Value,
    WebLink,
    as_number,
)

_NUMBER = re.compile(r"[-+]?(?:\d++(?:\.\d*+)?|\.\d++)(?:[eE][-+]?\d++)?", re.ASCII)
_COLUMN_STEPS = 10


def property_reader(run: Run, name: str) -> Callable[[File], Value]:
    read = run.facts.column("property", name)
    return (lambda file: as_tags(read(file))) if name.lower() == "tags" else read


class Properties(Record):
    """`note`, or `file.properties`. Only those that are asked for count as read."""

    __slots__ = ("_file", "_run")

    def __init__(self, run: Run, file: File) -> None:
        self._run, self._file = run, file

    @property
    def key(self) -> tuple[str]:
        return (self._file.path,)

    def get(self, name: str) -> Value:
        self._run.spend(_COLUMN_STEPS)
        return property_reader(self._run, name)(self._file)

    def names(self) -> list[str]:
        return list(self._run.facts.column("properties")(self._file))


KINDS: dict[type, str] = {
    type(None): "null",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    Markup: "string",
    Tag: "string",
    datetime: "date",
    Duration: "duration",
    File: "file",
    Link: "link",
    WebLink: "link",
    Image: "image",
    Icon: "icon",
    Regex: "regexp",
    list: "list",
    dict: "object",
    Properties: "object",
}


def is_true(value: Value) -> bool:
    if isinstance(value, Duration):
        return bool(value.in_milliseconds)
    return bool(value) and not is_empty(value)


def is_empty(value: Value) -> bool:
    if isinstance(value, str | list | dict):
        return not value
    if isinstance(value, Properties):
        return not value.names()
    return value is None or (isinstance(value, float) and math.isnan(value))


def numeric(value: Value) -> float | None:
    """Of a number, or a text that is one, such as `toFixed` gives."""
    if type(value) is int or type(value) is float:
        return value
    if isinstance(value, str) and _NUMBER.fullmatch(text := value.strip()):
        return as_number(float(text))
    return None


def flattened(values: Iterable[Value]) -> Iterator[Value]:
    for value in values:
        if isinstance(value, list):
            yield from flattened(value)
        else:
            yield value


def entries(value: dict[str, Value] | Record) -> dict[str, Value]:
    return value if isinstance(value, dict) else {name: value.get(name) for name in value.names()}


def label(link: Link | WebLink | File) -> str:
    """The text that a link stands for where a text is wanted."""
    return link.url if isinstance(link, WebLink) else link.name
