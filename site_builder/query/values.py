"""The values that both query languages compute with. None is changed once it is made, lists and objects included."""

import math
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from typing import Any, Self, TypeAlias

from msgspec import Struct

from site_builder.media import extension

LARGEST_INTEGER = 2**53
"""Both languages compute with JavaScript's numbers, which are exact up to here."""


class File:
    """A row of the facts: a document or an attachment. An audience has one object for each."""

    __slots__ = ("extension", "folder", "name", "path")

    def __init__(self, path: str) -> None:
        self.path = path
        self.folder, name = posixpath.split(path)
        self.extension = extension(path)
        self.name = name[:-3] if self.extension == "md" else name
        """As a link shows it: with any extension but `.md`."""

    def __repr__(self) -> str:
        return f"File({self.path!r})"

    def link(self, display: str = "") -> "Link":
        return Link(self.path, self.name, display)


class Link(Struct, frozen=True):
    """A link within the vault."""

    path: str
    """A vault path. Empty if it leads to no file of the audience, and then `name` is all that is known of it."""
    name: str
    """What shows if there is no `display`."""
    display: str = ""
    fragment: str = ""
    """A heading, or `^block`."""
    is_embed: bool = False


class WebLink(Struct, frozen=True):
    url: str
    display: str = ""


class Image(Struct, frozen=True):
    source: Link | WebLink


class Icon(Struct, frozen=True):
    name: str


class Regex(Struct, frozen=True):
    """In JavaScript's syntax, with its flags."""

    pattern: str
    flags: str = ""


class Duration(Struct, frozen=True):
    """The units are kept apart, since a month's length depends on the date that it is added to."""

    years: float = 0
    months: float = 0
    weeks: float = 0
    days: float = 0
    hours: float = 0
    minutes: float = 0
    seconds: float = 0
    milliseconds: float = 0
    spare_days: float = 0
    """Between two dates: how much longer its years and months really were than 365 and 30 days."""

    @property
    def in_milliseconds(self) -> float:
        days = self.years * 365 + self.months * 30 + self.spare_days + self.weeks * 7 + self.days
        return (((days * 24 + self.hours) * 60 + self.minutes) * 60 + self.seconds) * 1000 + self.milliseconds


DURATION_UNITS = Duration.__struct_fields__[:-1]


class Markup(str):
    """A text that its author wrote as Markdown: in a query, or in the body of a note. Any other text shows as typed."""

    __slots__ = ("markdown",)
    markdown: str
    """What is rendered. Plain text that was joined to it is escaped here, and so stays text."""

    def __new__(cls, text: str, markdown: str | None = None) -> Self:
        self = super().__new__(cls, text)
        self.markdown = str(text) if markdown is None else markdown
        return self


class Record(ABC):
    """An object whose entries are worked out only when they are asked for, such as a page or a task."""

    __slots__ = ()

    @property
    @abstractmethod
    def key(self) -> tuple[str | int, ...]:
        """Equal for records that stand for the same thing. Those of one class sort by it."""

    @abstractmethod
    def get(self, name: str) -> "Value":
        """None if there is no such entry."""

    @abstractmethod
    def names(self) -> Iterable[str]: ...


Function: TypeAlias = Callable[..., Any]
Value: TypeAlias = (
    bool
    | int
    | float
    | str
    | datetime
    | Duration
    | File
    | Link
    | WebLink
    | Image
    | Icon
    | Regex
    | Record
    | list[Any]
    | dict[str, Any]
    | Function
    | None
)
"""Every datetime is in the site's time zone. One at midnight is a day."""

_WIKILINK_OR_SYNTAX = re.compile(
    r"""(\[\[[^\[\]<>"\n]*+\]\])|[\\`*_\[\]<>&"'|$~=%#()^!]"""
    # At the start of a line, these would open a list, a rule or a block of code.
    r"|^(?:[-+](?![^\s-])|[0-9](?=[0-9]{0,8}\.(?!\S))|\t| (?=[ \t]|[-+]\s|[0-9]{1,9}\.\s))",
    re.MULTILINE,
)


def as_markdown(text: str) -> str:
    """Entities, unlike backslashes, also hold within an HTML attribute or the address of an image."""
    if isinstance(text, Markup):
        return text.markdown
    return _WIKILINK_OR_SYNTAX.sub(lambda match: match[1] or f"&#{ord(match[0])};", text)


def concatenated(parts: Iterable[str]) -> str:
    """Markup if any part is."""
    parts = list(parts)
    text = "".join(parts)
    return Markup(text, "".join(map(as_markdown, parts))) if any(isinstance(p, Markup) for p in parts) else text


def is_number(value: object) -> bool:
    return type(value) is int or type(value) is float


def as_number(value: float) -> int | float:
    """Whole numbers as `int` while they are exact, so that none grows without bound and `3.0` shows as `3`."""
    if isinstance(value, int):
        return value if abs(value) <= LARGEST_INTEGER else float(value)
    return int(value) if value.is_integer() and abs(value) <= LARGEST_INTEGER else value


def number_text(value: float) -> str:
    """As JavaScript writes it."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    digits, _, exponent = repr(as_number(value)).partition("e")
    if not exponent:
        return digits
    power, sign, figures = int(exponent), "-" if value < 0 else "", digits.lstrip("-").replace(".", "")
    if not -7 < power < 21:
        return f"{digits}e{power:+}"
    return sign + (figures.ljust(power + 1, "0") if power > 0 else "0." + "0" * (-power - 1) + figures)


def identity(value: Value) -> Hashable:
    """Equal for equal values. A file equals the links to it, and `true` does not equal `1`."""
    match value:
        case str() | None:
            return value
        case Link() if not value.path:
            return "link", value.name.casefold()
        case Link() | File():
            return "file", value.path
        case bool():
            return "boolean", value
        case list():
            return "list", *map(identity, value)
        case dict():
            return "object", frozenset((name, identity(item)) for name, item in value.items())
        case Duration():
            return "duration", value.in_milliseconds
        case Record():
            return type(value).__name__, value.key
    return value
