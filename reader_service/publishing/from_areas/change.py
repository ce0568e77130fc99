"""One area added, edited or removed, and the checks that need no note."""

import re
from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from reader_service.drafts.requests import Sha256
from reader_service.errors import ServiceError
from site_builder.areas import GROUP_NAME_RULE, Area, is_group_name
from site_builder.diagnostics import Refused
from site_builder.snapshot.model import canonical_json, sha256
from site_builder.source.access import LONGEST_ENTRY, LONGEST_NAME, MOST_ENTRIES, parse_access
from site_builder.source.names import fold, nfc

MOST_GROUPS = 200
MOST_STARS = 4
"""In a new entry. Each more makes matching slower by a factor of a path's length."""

_Groups = Annotated[list[Annotated[str, Meta(max_length=200)]], Meta(max_length=MOST_GROUPS)]


class AreaFields(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=LONGEST_NAME)]
    documents: Annotated[list[Annotated[str, Meta(max_length=LONGEST_ENTRY)]], Meta(max_length=MOST_ENTRIES)]
    read: _Groups
    write: _Groups | None = None
    """Null if its readers may write, by their grants."""
    guests: bool = False

    @classmethod
    def of(cls, area: Area) -> "AreaFields":
        write = None if area.write is None else list(area.write)
        return cls(area.name, list(area.documents), list(area.read), write, area.guests)


class AreaChange(Struct, frozen=True, kw_only=True):
    version: Annotated[Sha256, Meta(description="Of the areas as they were listed.")]
    replaces: Annotated[str, Meta(max_length=LONGEST_NAME, description="An area's name. Null adds one.")] | None = None
    area: AreaFields | None
    """Null removes the area."""


class Rules(Struct, frozen=True):
    """The areas before and after a change. `old` is None for one that is added, and `new` for one that is removed."""

    before: tuple[Area, ...]
    old: Area | None
    new: Area | None

    @property
    def name(self) -> str:
        return next(area.name for area in (self.new, self.old) if area)

    @property
    def by_name(self) -> dict[str, Area]:
        return {area.name: area for area in self.before}

    @property
    def place(self) -> int:
        return self.before.index(self.old) if self.old else len(self.before)

    @property
    def added_entries(self) -> list[str]:
        return _only_in(self.new, self.old)

    @property
    def removed_entries(self) -> list[str]:
        return _only_in(self.old, self.new)


def version_of(areas: Sequence[Area]) -> str:
    return sha256(canonical_json(areas))


def rules_of(before: tuple[Area, ...], change: AreaChange) -> Rules:
    """Raises if the areas are no longer those that the change was made for, or if it is wrong in itself."""
    if version_of(before) != change.version:
        raise ServiceError("source_conflict", "The areas have changed since they were listed. List them again.")
    if change.replaces is None and change.area is None:
        raise ServiceError("invalid", "Send an `area` to add, or name one in `replaces`.")
    old = next((area for area in before if area.name == nfc(change.replaces or "")), None)
    if change.replaces is not None and old is None:
        raise ServiceError("not_found", "There is no area of this name.")
    others = [area for area in before if area is not old]
    rules = Rules(before, old, _checked(change.area, others) if change.area else None)
    for entry in rules.added_entries:
        if len(re.findall(r"\*+", entry)) > MOST_STARS:
            raise refusal("stars", f'"{entry}" has * in more than {MOST_STARS} places. Use fewer.', entry)
    return rules


def refusal(reason: str, message: str, subject: str = "") -> ServiceError:
    """A page words it by its `reason`, in the reader's language."""
    return ServiceError("invalid", message, reason=reason, subject=subject)


def _checked(fields: AreaFields, others: list[Area]) -> Area:
    name = fields.name.strip()
    if not name or not name.isprintable():
        raise refusal("no_name", "An area needs a name, on one line.")
    if any(fold(other.name) == fold(name) for other in others):
        raise refusal("name_taken", f'There is already an area "{name}". Choose another name.', name)
    if not fields.documents:
        raise refusal("no_documents", "An area needs at least one folder or note.")
    for group in (*fields.read, *(fields.write or ())):
        if not is_group_name(group):
            raise refusal("bad_group", f'"{group}" is not a group. {GROUP_NAME_RULE}', group)
    write = None if fields.write is None else tuple(fields.write)
    area = Area(name, tuple(dict.fromkeys(fields.documents)), tuple(fields.read), write, fields.guests)
    try:
        return parse_access(msgspec.json.encode({"version": 1, "areas": [*others, area]})).areas.all[-1]
    except Refused as refused:
        message = refused.diagnostics[0].message
        raise refusal("not_valid", message, message) from None


def _only_in(area: Area | None, other: Area | None) -> list[str]:
    known = set(other.documents if other else ())
    return [entry for entry in (area.documents if area else ()) if entry not in known]
