"""Who reads and writes in an area, and when text may flow from one note into another."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from msgspec import Struct

EVERYONE = "everyone"
"""The group of every user with the grant `read`."""
GROUP_NAME_RULE = "A group's name is up to 64 letters and digits, with spaces or . _ @ + & / : ' - between them."
_GROUP_NAME = re.compile(r"\w(?:[\w .@+&/:'-]{0,62}\w)?")


def group_key(name: str) -> str:
    """Names that look alike are one group. Groups are stored and compared in this form."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def is_group_name(name: str) -> bool:
    return _GROUP_NAME.fullmatch(group_key(name)) is not None


class Area(Struct, frozen=True, omit_defaults=True):
    name: str
    documents: tuple[str, ...]
    read: tuple[str, ...]
    write: tuple[str, ...] | None = None
    """None if its readers may write, by their grants."""
    guests: bool = False


@dataclass(frozen=True)
class Reader:
    """A user, as far as areas tell users apart. Each method takes all the areas that one note is in."""

    groups: frozenset[str] = frozenset()
    is_guest: bool = False

    def reads(self, areas: Collection[Area], *, public: bool = False) -> bool:
        return public or ((bool(areas) or not self.is_guest) and all(map(self.enters, areas)))

    def writes(self, areas: Collection[Area]) -> bool:
        may_write = all(area.write is None or self.groups_among(area.write) for area in areas)
        return not self.is_guest and self.reads(areas) and may_write

    def enters(self, area: Area) -> bool:
        return (area.guests or not self.is_guest) and bool(self.groups_among(area.read))

    def groups_among(self, groups: Iterable[str]) -> list[str]:
        return [group for group in groups if (not self.is_guest if group == EVERYONE else group in self.groups)]


def has_guests(areas: Collection[Area]) -> bool:
    """Whether some guest could read a note that is in these areas."""
    return bool(areas) and all(area.guests and _named(area) for area in areas)


def may_flow(source: Collection[Area], host: Collection[Area]) -> bool:
    """Whether whoever reads a note in the areas `host`, in any groups, also reads one in the areas `source`."""
    for_members = all(EVERYONE in area.read or any({*own.read} <= {*area.read} for own in host) for area in source)
    if not has_guests(host):
        return for_members
    for_guests = all(area.guests and any(_named(own) <= _named(area) for own in host) for area in source)
    return for_members and bool(source) and for_guests


def _named(area: Area) -> set[str]:
    return {*area.read} - {EVERYONE}
