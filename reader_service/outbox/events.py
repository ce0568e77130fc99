"""An event holds paths and no titles: what its reader may know of them is decided when it is sent."""

from typing import Literal, get_args

from msgspec import Struct

Kind = Literal["review", "returned", "published", "sync", "watched"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Change = Literal["changed", "moved", "superseded", "removed"]


class Page(Struct, frozen=True):
    path: str
    change: Change = "changed"


class Event(Struct, frozen=True, omit_defaults=True):
    """A stored format, so a new field needs a default."""

    kind: Kind
    pages: tuple[Page, ...] = ()
    actor: str = ""
    """The id of the user who did it, and who is not told."""
    subject: str = ""
    """The id of the user whose drafts or watches these are."""
    operation_id: str = ""
    """Of a publish."""
    trouble: str = ""
    """Of a sync: `failed`, `clashing` or `withheld`."""
