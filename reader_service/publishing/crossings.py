"""Who gains and who loses a note when a publish takes it across the edge of an area."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

from reader_service.publishing.moves import Moves, find_moves
from reader_service.publishing.stored_paths import StoredPaths, stored_source
from site_builder.areas import EVERYONE, Area, Reader, has_guests
from site_builder.snapshot.model import Snapshot
from site_builder.source.model import Vault
from site_builder.workspace import Workspace

_KEPT_PAIRS = 1024


class Groups(Struct, frozen=True):
    """Those of whom some people are meant. A person may be in another group too, and so be unaffected."""

    members: tuple[str, ...] = ()
    guests: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.members or self.guests)


class Crossing(Struct, frozen=True):
    path: str
    former_path: str
    areas_before: tuple[str, ...]
    areas_after: tuple[str, ...]
    gains: Groups
    loses: Groups


@lru_cache(_KEPT_PAIRS)
def gained(before: tuple[Area, ...], after: tuple[Area, ...]) -> Groups:
    """Who reads a note in the areas `after`, but not one in the areas `before`."""
    members: set[str] = set()
    for old in (area for area in before if EVERYONE not in area.read):
        members |= _outside(old.read, [area.read for area in after if EVERYONE not in area.read] or [(EVERYONE,)])
    guests: set[str] = set()
    if has_guests(after):
        for admitted in [area.read if area.guests else () for area in before] or [()]:
            guests |= _outside((*admitted, EVERYONE), [area.read for area in after])
    return Groups(tuple(sorted(members)), tuple(sorted(guests)))


def _outside(old: Iterable[str], new: list[tuple[str, ...]]) -> set[str]:
    """The groups through which someone can be in one of each of `new`, and in none of `old`."""
    ways = [set(groups).difference(old) for groups in new]
    return set().union(*ways) if all(ways) else set()


def crossing(
    path: str, former_path: str, before: tuple[Area, ...], after: tuple[Area, ...], *, was_public: bool
) -> Crossing | None:
    """None if the note keeps its readers and has not moved to other areas."""
    gains, loses = Groups() if was_public else gained(before, after), gained(after, before)
    if gains or loses or (former_path != path and _names(before) != _names(after)):
        return Crossing(path, former_path, _names(before), _names(after), gains, loses)
    return None


def note_crossings(
    workspace: Workspace, before: StoredPaths, vault: Vault, after: Snapshot, moves: Moves
) -> Iterator[Crossing]:
    """`moves` are those that are known; others are found by their text. A public note has no reader left to gain."""
    former = {**_found_moves(workspace, before, vault, after, moves), **moves}
    for path in after.documents:
        old = before.by_path.get(path) or before.by_path.get(former.get(path, ""))
        if old is None or path in vault.public.reasons:
            continue
        if found := crossing(path, old.path, before.areas_at(old.path), vault.areas_at(path), was_public=old.public):
            yield found


def file_crossings(before: StoredPaths, vault: Vault, after: Snapshot, reader: Reader | None) -> Iterator[Crossing]:
    """Attachments and pointer pages' sources that gain readers. Only the notes that `reader` reads are counted."""
    sources = {note.pointed.path for note in vault.internal.notes if note.pointed}

    def audiences(uses: Iterable[tuple[tuple[Area, ...], tuple[str, ...], str]]) -> dict[str, list[tuple[Area, ...]]]:
        found: dict[str, list[tuple[Area, ...]]] = {}
        for areas, attachments, source in uses:
            if reader is None or reader.reads(areas):
                for path in (*attachments, *sources.intersection([source])):
                    if areas not in found.setdefault(path, []):
                        found[path].append(areas)
        return found

    was = audiences((before.areas_at(d.path), d.attachments, d.source_path) for d in before.documents)
    now = audiences((vault.areas_at(d.path), d.attachments, d.source_path) for d in after.documents.values())
    for path in (path for path in now if path in was):
        if wider := [areas for areas in now[path] if all(gained(old, areas) for old in was[path])]:
            old, new = was[path][0], wider[0]
            yield Crossing(path, path, _names(old), _names(new), gained(old, new), Groups())


def _found_moves(workspace: Workspace, before: StoredPaths, vault: Vault, after: Snapshot, known: Moves) -> Moves:
    moved = set(known.values())
    gone = [entry for entry in before.documents if entry.path not in after.documents and entry.path not in moved]
    arrived = [d for path, d in after.documents.items() if path not in before.by_path and path not in known]
    if not (gone and arrived and (any(entry.areas for entry in gone) or any(vault.areas_at(d.path) for d in arrived))):
        return {}
    old = {entry.path: stored_source(workspace, entry) for entry in gone}
    return find_moves(old, {document.path: after.read(document.source_sha256) for document in arrived})


def _names(areas: Iterable[Area]) -> tuple[str, ...]:
    return tuple(area.name for area in areas)
