"""What a query gives, before it is written as HTML and as Markdown."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from site_builder.query.values import Value


class Summary(NamedTuple):
    name: str
    value: Value


class Heading(NamedTuple):
    """The title of a group. It is no heading of the page."""

    value: Value
    label: str = ""
    """The name of what is grouped by."""
    total: int | None = None
    depth: int = 0


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Sequence[Sequence[Value]]
    summaries: Sequence[Summary | None] = ()
    """None at all, or one for each column."""
    shows_count: bool = False
    """The first header says how many rows there are."""


class Card(NamedTuple):
    values: Sequence[Value]
    """One for each header. The first is the card's title."""
    cover: Value = None
    """An Image, or a colour such as `#ff8800`."""


class Cards(NamedTuple):
    headers: Sequence[str]
    cards: Sequence[Card]
    fit: Literal["cover", "contain"] = "cover"
    aspect_ratio: float = 1
    """The cover's height over its width."""
    width: int = 200


class Bullet(NamedTuple):
    values: Sequence[Value]
    children: "Sequence[Bullet]" = ()
    status: str | None = None
    """For a task, the character in its box."""


class Bullets(NamedTuple):
    items: Sequence[Bullet]
    marker: Literal["bullet", "number", "none"] = "bullet"
    separator: str = ", "
    """Between the values of one item."""


class Inline(NamedTuple):
    """The result of an inline query, alone in its `blocks`."""

    value: Value


Block = Heading | Table | Cards | Bullets | Inline


class Style(NamedTuple):
    """Where the languages show the same value differently."""

    text: Callable[[Value], str]
    """Of None, a boolean, a date or a duration."""
    has_check_boxes: bool
    """For booleans."""
    has_lists_in_cells: bool
    """Otherwise the items of a list run on in one line."""


class Result(NamedTuple):
    blocks: Sequence[Block]
    """If there is none, or only one that has no rows, the page says that nothing was found."""
    style: Style
