"""What a plan says of the links that a change breaks."""

from typing import Literal

from msgspec import Struct

Cause = Literal[
    "deleted",
    "moved",
    "unpublished",
    "not_public",
    "withheld",
    "alias_removed",
    "alias_shared",
    "leads_elsewhere",
    "heading_changed",
    "heading_removed",
    "block_removed",
]
Obstacle = Literal["read_only", "other_readers", "by_hand"]


class Break(Struct, frozen=True, kw_only=True):
    """A link or an embed that works now, and would not lead to the same place afterwards."""

    path: str
    """Of the page that has the link, after the change."""
    title: str
    file: str
    """With `line`, where the link is typed, as a diagnostic names it."""
    line: int
    link: str
    """Its target and fragment."""
    embed: bool
    cause: Cause
    target: str
    """The vault path that it leads to now."""
    target_title: str
    part: str = ""
    """The heading or the block id that it names."""
    mend: str | None = None
    """The id of the mend that retypes it."""
    mended: bool = False
    obstacle: Obstacle | None = None
    """Why a link to a reworded heading has no mend."""


class Mend(Struct, frozen=True, kw_only=True):
    """An offer to make links follow a heading that was reworded."""

    id: str
    path: str
    title: str
    old: str
    new: str
