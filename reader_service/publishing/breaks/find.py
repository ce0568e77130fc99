"""Compares where each link leads before and after a change. To the user, a hidden note is a missing one."""

import posixpath
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from reader_service.changes.fragments import Address, fragment_for
from reader_service.changes.headings import counterparts
from reader_service.publishing.breaks.links import Linked, NoteLink, links_of
from reader_service.publishing.breaks.model import Break, Cause, Mend
from reader_service.publishing.moves import Moves
from reader_service.publishing.permissions import Permissions
from site_builder.links.labels import title
from site_builder.links.outline import Outline
from site_builder.links.properties import is_public_property
from site_builder.links.resolver import Broken, Destination, ToAttachment, ToDocument, ToView, base_named
from site_builder.markdown.anchors import heading_key
from site_builder.source.model import Vault
from site_builder.source.names import fold


class Rewording(NamedTuple):
    mend: Mend
    fragment: str
    """What the link would have to say."""


class BrokenLink(NamedTuple):
    told: Break
    link: NoteLink
    rewording: Rewording | None


class _Fault(NamedTuple):
    cause: Cause
    part: str = ""
    rewording: Rewording | None = None


def find_breaks(permissions: Permissions, after: Vault, moves: Moves, cache_folder: Path | None) -> list[Break]:
    """The links that work in `permissions.vault` and not in `after`, among the notes that the user reads."""
    return [found.told for found in broken_links(permissions, after, moves, cache_folder)]


def broken_links(permissions: Permissions, after: Vault, moves: Moves, cache_folder: Path | None) -> list[BrokenLink]:
    comparison = _Comparison(permissions, Linked(permissions.vault, cache_folder), Linked(after, cache_folder), moves)
    return sorted(comparison.broken(), key=lambda found: (found.told.path, found.told.file, found.told.line))


def _naming(vault: Vault) -> object:
    """All that decides which file a link leads to."""
    notes = {note.path: (note.properties.aliases, note.pointed and note.pointed.path) for note in vault.internal.notes}
    return vault.paths, notes, set(vault.public.reasons), vault.note_areas


def _places(outline: Outline) -> object:
    """All that decides where a fragment leads."""
    return outline.ids, [(entry.anchor, entry.heading.source, entry.parents) for entry in outline.entries]


def _path_of(destination: Destination) -> str:
    return destination.path if isinstance(destination, ToDocument | ToAttachment) else base_named(destination)


def _is_closed(destination: Destination) -> bool:
    return isinstance(destination, ToDocument | ToView) and destination.is_closed


def _reaches(destination: ToDocument, is_embed: bool) -> bool:
    return (place := destination.place) is not None and not (is_embed and place.passages is None)


def _position(destination: ToDocument) -> int | None:
    """Among the note's headings, of the one that the link leads to."""
    anchor = destination.place.anchor if destination.place else None
    return next((number for number, entry in enumerate(destination.outline.entries) if entry.anchor == anchor), None)


class _Comparison:
    def __init__(self, permissions: Permissions, before: Linked, after: Linked, moves: Moves) -> None:
        self._permissions, self._before, self._after = permissions, before, after
        self._paths = set(after.vault.paths)
        # A successor is no move here, since its predecessor stays.
        self._former = {new: old for new, old in moves.items() if old not in self._paths}
        self._later = {old: new for new, old in self._former.items()}
        self._are_names_same = _naming(before.vault) == _naming(after.vault)
        olds = ((path, before.outlines.get(self._former.get(path, path))) for path in after.outlines)
        self._edited = {path: old for path, old in olds if old and old.note != after.outlines[path].note}
        self._reshaped = {path for path, old in self._edited.items() if _places(old) != _places(after.outlines[path])}
        self._counterparts, self._targets, self._reads = (
            cache(counterparts),
            cache(self._find_targets),
            cache(self._may_read),
        )

    def broken(self) -> Iterator[BrokenLink]:
        if self._are_names_same and not self._reshaped:
            return
        for note in self._after.vault.internal.notes:
            outline = self._after.outlines[note.path]
            for link in links_of(outline) if self._reads(note.path) else ():
                if self._are_names_same and not link.reference.fragment:
                    continue
                now = self._after.resolver(note.path).resolve(link.text, link.reference)
                if self._are_names_same and _path_of(now) not in self._reshaped:
                    continue
                was = self._led_to(outline, link, now)
                if _path_of(was) and self._reads(_path_of(was)) and (fault := self._fault(link, was, now)):
                    yield BrokenLink(_told(outline, link, was, fault), link, fault.rewording)

    def _may_read(self, path: str) -> bool:
        reader, vault = self._permissions.reader, self._after.vault
        is_open = reader is None or reader.reads(vault.areas_at(path))
        return is_open and self._permissions.reads(vault.workspace_path(path))

    def _led_to(self, outline: Outline, link: NoteLink, now: Destination) -> Destination:
        path, reference = outline.note.path, link.reference
        old = self._before.outlines.get(self._former.get(path, path))
        if old is None and not reference.target.strip():
            return Broken(None)
        text = old.texts[0 if link.text is outline.texts[0] else -1] if old else link.text
        was = self._before.resolver(text.note.path).resolve(text, reference)
        if (old and path not in self._edited) or not _path_of(now):
            return was
        # A rename may have retyped the link, or its author may have just written it.
        former, targets = self._former.get(_path_of(now), _path_of(now)), self._targets(old) if old else {}
        if former == _path_of(was) or (reference.target in targets and former not in targets.values()):
            return was
        if target := self._before.outlines.get(former):
            return ToDocument(target, reference.fragment, is_closed=_is_closed(now) and former not in targets.values())
        return Broken(None)

    def _find_targets(self, old: Outline) -> dict[str, str]:
        """The path that each name in the note led to."""
        resolve = self._before.resolver(old.note.path).resolve
        return {link.reference.target: _path_of(resolve(link.text, link.reference)) for link in links_of(old)}

    def _fault(self, link: NoteLink, was: Destination, now: Destination) -> _Fault | None:
        was_broken = isinstance(was, ToDocument) and not base_named(was) and not _reaches(was, link.is_embed)
        if was_broken or (link.is_embed and _is_closed(was)):
            return None
        target = self._later.get(_path_of(was), _path_of(was))
        if _path_of(now) != target:
            return self._lost(link, was, now, target)
        if link.is_embed and _is_closed(now):
            return _Fault("withheld")
        if self._leaves_site(link, was, target):
            return _Fault("not_public")
        if isinstance(was, ToDocument) and isinstance(now, ToDocument) and target in self._reshaped:
            return self._in_note(link, was, now)
        return None

    def _lost(self, link: NoteLink, was: Destination, now: Destination, target: str) -> _Fault | None:
        if target not in self._paths:
            return _Fault("deleted")
        if isinstance(now, Broken) and now.reason is None:
            return None  # The target cannot be read, which is an error of its own.
        if isinstance(was, ToDocument) and target not in self._after.outlines:
            return _Fault("unpublished")
        if _path_of(now) and self._reads(_path_of(now)):
            return _Fault("leads_elsewhere")
        name = fold(link.reference.target.strip())
        if isinstance(was, ToDocument) and name in map(fold, was.outline.note.properties.aliases):
            is_kept = name in map(fold, self._after.outlines[target].note.properties.aliases)
            return _Fault("alias_shared" if is_kept else "alias_removed")
        return _Fault("moved" if target != _path_of(was) or link.text.note.path in self._former else "unpublished")

    def _leaves_site(self, link: NoteLink, was: Destination, target: str) -> bool:
        path, before, after = link.text.note.path, self._before.vault.public.reasons, self._after.vault.public.reasons
        is_shown = not link.in_property or is_public_property(link.in_property, self._after.vault.config.site)
        was_public = self._former.get(path, path) in before and _path_of(was) in before
        return is_shown and was_public and path in after and target not in after

    def _in_note(self, link: NoteLink, was: ToDocument, now: ToDocument) -> _Fault | None:
        fragment, old, new = link.reference.fragment.strip(), was.outline, now.outline
        if not fragment:
            return None
        if (number := _position(was)) is None:
            return None if _reaches(now, link.is_embed) else _Fault("block_removed", fragment.rpartition("#")[2])
        pairs, heading = self._counterparts(old, new), old.entries[number].heading.title
        if _reaches(now, link.is_embed):
            # It may have slid to another heading of the same name.
            position = _position(now)
            if position == pairs.get(number) or (number not in pairs and position not in pairs.values()):
                return None
        if number not in pairs:
            return _Fault("heading_removed", heading)
        namesakes = sum(heading_key(entry.heading.title) == heading_key(fragment) for entry in old.entries)
        is_exact = namesakes < 2 or (old.texts[0].parsed.is_mkdocs and link.reference.syntax != "wiki")
        if not is_exact or not (retyped := fragment_for(Address.of(link.reference), old, new, pairs, number)):
            return _Fault("heading_changed", heading)
        return _Fault("heading_changed", heading, Rewording(_mend(old, new, pairs, number), retyped))


def _mend(old: Outline, new: Outline, pairs: dict[int, int], number: int) -> Mend:
    """Of the heading itself if it was reworded, else of the nearest one above it that was."""

    def titles(position: int) -> tuple[str, str]:
        return old.entries[position].heading.title, new.entries[pairs[position]].heading.title

    line = (position for position in (number, *reversed(old.entries[number].parents)) if position in pairs)
    number = next((position for position in line if len(set(titles(position))) > 1), number)
    was, now = titles(number)
    name = f"{new.note.path}#{old.entries[number].anchor}"
    return Mend(id=name, path=new.note.path, title=title(new), old=was, new=now)


def _told(outline: Outline, link: NoteLink, was: Destination, fault: _Fault) -> Break:
    reference, target = link.reference, _path_of(was)
    return Break(
        path=outline.note.path,
        title=title(outline),
        file=link.text.file.path,
        line=link.text.line(reference.line),
        link=reference.target + (f"#{reference.fragment}" if reference.fragment else ""),
        embed=link.is_embed,
        cause=fault.cause,
        target=target,
        target_title=title(was.outline) if isinstance(was, ToDocument) else posixpath.basename(target),
        part=fault.part,
    )
