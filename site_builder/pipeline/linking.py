"""Finds which of an audience's notes a change can reach, and has those composed, circle by circle."""

import itertools
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from site_builder.areas import Area
from site_builder.diagnostics import Diagnostic
from site_builder.links.facts import AudienceFacts
from site_builder.links.locator import Locator
from site_builder.pipeline.attachments import Attachments
from site_builder.pipeline.composer import Composer
from site_builder.pipeline.derivations import Derivation, DerivationCache
from site_builder.pipeline.last_build import Parts
from site_builder.pipeline.linked import Linked
from site_builder.pipeline.queries import Queries, Records
from site_builder.pipeline.recording import RecordingResolver
from site_builder.progress import Progress
from site_builder.source.circles import Circle
from site_builder.source.model import Audience, Note, Selection, Vault


class Linker:
    def __init__(
        self,
        vault: Vault,
        parts: Parts,
        last: Parts,
        edited: Collection[str] | None,
        attachments: Attachments,
        cache: Path | None,
        progress: Progress,
    ) -> None:
        """Fills in `parts`, from `last` where it can. `edited` is None if more than the text of those notes differs."""
        self._vault, self._parts, self._last, self._edited = vault, parts, last, edited
        self._attachments, self._cache, self._progress = attachments, cache, progress
        self._public_facts: AudienceFacts | None = None
        if edited is not None:
            parts.locators |= last.locators

    def link(self, selection: Selection) -> None:
        audience, vault, parts, last, folder = selection.audience, self._vault, self._parts, self._last, self._cache
        before = last.linked.get(audience) or Linked.of({})
        earlier = [each.derivations for each in (before, *parts.linked.values())]
        notes = self._reached(selection)

        def size(path: str) -> int:
            attachment = self._attachments.take(path, audience)
            return attachment.size if attachment else 0

        def count() -> None:
            self._progress(f"Linking {audience} notes", next(done), len(notes))

        done = itertools.count(1)
        results = [last.results.get(audience, {}), *parts.results.values()]
        records = Records(results, folder and folder / f"results-{audience}.db")
        cache = DerivationCache(folder, vault, audience, parts.outlines) if folder else None
        derived: dict[str, Derivation] = {}
        diagnostics: list[Diagnostic] = []
        for areas, members in _by_areas(vault, audience, notes).items():
            circle = Circle(vault, areas)
            locator = self._locator(selection, areas, circle)
            resolver = RecordingResolver(vault, selection, locator, parts.outlines, circle)
            facts = AudienceFacts(
                vault, selection, circle, parts.outlines, locator, resolver.resolve_unrecorded, size, self._public_facts
            )
            composer = Composer(vault, selection, parts.outlines, resolver, Queries(vault, facts, records), cache)
            derived |= composer.derive(members, earlier, count)
            diagnostics += composer.diagnostics
            if audience == "public":
                self._public_facts = facts
        records.save()
        parts.results[audience] = records.recorded
        if self._edited is not None and len(derived) == len(notes):
            parts.linked[audience] = before.updated(derived)
        else:
            asked = {note.path for note in notes}
            known = derived | {path: each for path, each in before.derivations.items() if path not in asked}
            ordered = {path: known[path] for path in selection.reasons if path in known}
            parts.linked[audience] = Linked.of(ordered, diagnostics)

    def _reached(self, selection: Selection) -> Sequence[Note]:
        if self._edited is None:
            return selection.notes
        paths = self._last.linked[selection.audience].dependents.of(self._edited)
        return [self._parts.outlines[path].note for path in sorted(paths)]

    def _locator(self, selection: Selection, areas: tuple[Area, ...], circle: Circle) -> Locator:
        """One that has worked out its answers already, if there is one."""
        known, key = self._parts.locators, (selection.audience, areas)
        if key not in known:
            fresh = Locator(self._vault, selection, self._parts.names, circle)
            known[key] = next(filter(fresh.agrees_with, [*known.values(), *self._last.locators.values()]), fresh)
        return known[key]


def _by_areas(vault: Vault, audience: Audience, notes: Iterable[Note]) -> dict[tuple[Area, ...], list[Note]]:
    """The public has no areas."""
    areas = vault.note_areas if audience == "internal" else {}
    groups: dict[tuple[Area, ...], list[Note]] = {}
    for note in notes:
        groups.setdefault(areas.get(note.path, ()), []).append(note)
    return groups
