"""Who gains and who loses which notes by a change. It is made from the admin's own view, so a replica can make it too.

Of notes that the admin cannot read it tells only what follows from the rules, and so is the same whether or not there
are any.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from reader_service.documents.view import View
from reader_service.identity.model import User
from reader_service.publishing.crossings import gained
from reader_service.publishing.from_areas.change import Rules, refusal
from reader_service.publishing.from_areas.query_losses import Sides, losing_properties, losing_results
from site_builder.areas import EVERYONE, Area, may_flow
from site_builder.snapshot.model import Document
from site_builder.source.config import Config
from site_builder.source.globs import Exclusion
from site_builder.source.names import fold


class Effect(Struct, frozen=True, kw_only=True):
    """On some notes, which are all affected alike. The lists of people hold users' names."""

    notes: list[str] = []
    unseen: list[str] = []
    """Instead of `notes`: entries that may match notes which you cannot read. Other areas may bind those too."""
    leaves: bool
    needs_confirming: bool
    """They leave the area, or it opens them to more groups."""
    gain: list[str]
    lose: list[str]
    gain_writing: list[str]
    lose_writing: list[str]


class AreaPlan(Struct, frozen=True, kw_only=True):
    effects: list[Effect]
    confirm_public: list[str]
    confirm_unseen: list[str]
    """To agree, repeat both lists in the request that saves."""
    shuts_you_out: bool
    empty_groups: list[str]
    """The area's groups that nobody is in."""
    guests_kept_out: list[str]
    """The guests in its groups, if it takes none."""
    losing_embeds: list[str]
    """The notes that embed one which not all of their readers could read, so that it would be left out."""
    losing_results: list[str]
    """The notes whose queries read such a note, and would no longer see it."""
    losing_properties: dict[str, list[str]]
    """By note, the properties that its queries may use and would no longer see, since guests would read it."""


class Move(NamedTuple):
    """The areas that a note is in."""

    before: tuple[Area, ...]
    after: tuple[Area, ...]
    public: bool = False

    @property
    def leaves(self) -> bool:
        return len(self.after) < len(self.before)

    @property
    def needs_confirming(self) -> bool:
        return not self.public and (self.leaves or bool(gained(self.before, self.after)))


def plan_change(view: View, config: Config, rules: Rules, users: Sequence[User], admin: User) -> AreaPlan:
    """`view` is of the newest snapshot, with its superseded notes."""
    _require_matches(view, rules)
    moves: dict[Move, list[str]] = {}
    for note, move in _moves(view, config.content, rules):
        moves.setdefault(move, []).append(note.path)
    effects = [_effect(move, users, notes=notes) for move, notes in moves.items()]
    shuts_you_out = any(admin.name in effect.lose for effect in effects)
    effects += (_effect(move, users, unseen=entries) for move, entries in _unseen_moves(view, rules).items())
    readers, writers = (rules.new.read, rules.new.write or ()) if rules.new else ((), ())
    peopled = {EVERYONE, *(group for user in users if user.reader for group in user.groups)}
    guests = [user.name for user in users if (own := user.reader) and own.is_guest and own.groups_among(readers)]
    sides = _sides(view, rules, moves)
    return AreaPlan(
        effects=effects,
        confirm_public=[path for effect in effects if effect.needs_confirming for path in effect.notes],
        confirm_unseen=[entry for effect in effects if effect.needs_confirming for entry in effect.unseen],
        shuts_you_out=shuts_you_out,
        empty_groups=[group for group in dict.fromkeys((*readers, *writers)) if group not in peopled],
        guests_kept_out=[] if rules.new and rules.new.guests else guests,
        losing_embeds=_losing_embeds(view, sides),
        losing_results=losing_results(view, sides),
        losing_properties=losing_properties(view, sides, config.site),
    )


def _require_matches(view: View, rules: Rules) -> None:
    """An entry that matches only hidden notes is refused like one that matches none, or it would tell them apart."""
    known = {entry for area in rules.before for entry in area.documents}
    for entry in rules.added_entries:
        if entry not in known and not any(map(Exclusion([entry]).matches, view.documents)):
            raise refusal("unmatched", f'"{entry}" matches no note that you can read. Check its spelling.', entry)


def _moves(view: View, content: str, rules: Rules) -> Iterator[tuple[Document, Move]]:
    by_name, old, new = rules.by_name, rules.old, rules.new
    holds, top = Exclusion(new.documents if new else ()).matches, "" if content == "." else f"{content}/"
    keeps_all = new is not None and not rules.removed_entries
    for note in view.documents.values():
        before = tuple(by_name[name] for name in note.areas or ())
        # A pointer page is also in the areas of the file that it shows.
        shows_held = note.source_path.startswith(top) and holds(note.source_path.removeprefix(top))
        is_inside = holds(note.path) or shows_held or (keeps_all and old in before)
        if new and is_inside and note.public and EVERYONE not in new.read:
            message = f'"{note.path}" is public, so it can only be in an area that everyone reads. Leave it out.'
            raise refusal("public", message, note.path)
        after = (*(area for area in before if area != old), *([new] if new and is_inside else []))
        if is_inside or old in before:
            yield note, Move(before, after, note.public)


def _sides(view: View, rules: Rules, moves: dict[Move, list[str]]) -> dict[str, Sides]:
    moved, by_name = {path: move.after for move, paths in moves.items() for path in paths}, rules.by_name
    before = {path: tuple(by_name[name] for name in note.areas or ()) for path, note in view.documents.items()}
    return {path: (areas, moved.get(path, areas)) for path, areas in before.items()}


def _losing_embeds(view: View, sides: dict[str, Sides]) -> list[str]:
    def after(note: Document) -> tuple[Area, ...]:
        return sides[note.path][1]

    return [
        note.path
        for note in view.documents.values()
        if not all(source.public or may_flow(after(source), after(note)) for source in view.among(note.embeds))
    ]


def _unseen_moves(view: View, rules: Rules) -> dict[Move, list[str]]:
    closed = {_stem(entry) for area in rules.before if not view.scope.reads([area]) for entry in area.documents}
    changed = [area for area in (rules.old, rules.new) if area]
    moves: dict[Move, list[str]] = {}
    for entry in dict.fromkeys(entry for area in changed for entry in area.documents):
        stem = _stem(entry)
        if any(stem.startswith(other) or other.startswith(stem) for other in closed):
            before, after = ((area,) if area and entry in area.documents else () for area in (rules.old, rules.new))
            moves.setdefault(Move(before, after), []).append(entry)
    return moves


def _stem(entry: str) -> str:
    """What every path that it matches starts with."""
    return re.split(r"[*?\[]", fold(entry))[0]


def _effect(move: Move, users: Sequence[User], notes: Sequence[str] = (), unseen: Sequence[str] = ()) -> Effect:
    readers = {user.name: reader for user in users if (reader := user.reader)}
    authors = [user.name for user in users if user.reader and not {"write", "publish"}.isdisjoint(user.grants)]
    sides = move.before, move.after
    read, reads = ({name for name, own in readers.items() if own.reads(side, public=move.public)} for side in sides)
    wrote, writes = ({name for name in authors if readers[name].writes(side)} for side in sides)
    return Effect(
        notes=list(notes),
        unseen=list(unseen),
        leaves=move.leaves,
        needs_confirming=move.needs_confirming,
        gain=sorted(reads - read, key=fold),
        lose=sorted(read - reads, key=fold),
        gain_writing=sorted(writes - wrote, key=fold),
        lose_writing=sorted(wrote - writes, key=fold),
    )
