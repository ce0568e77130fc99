"""The readers of a page, as far as they decide whose text may flow into it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from site_builder.areas import Area, has_guests, may_flow
from site_builder.source.model import Audience, Selection, Vault


class Circle:
    """Those who read the notes that are in just these areas."""

    def __init__(self, vault: Vault, areas: tuple[Area, ...] = (), *, is_shared: bool = False) -> None:
        """With `is_shared`, outsiders read the page too, by a link."""
        self._vault = vault
        self._takes = cache(lambda source: may_flow(source, areas))
        self.properties: Audience = "public" if is_shared or has_guests(areas) else "internal"
        """Whose properties its queries see."""

    def is_closed(self, path: str) -> bool:
        """Whether some of them may not read the note or the Base at this vault path."""
        vault = self._vault
        if not vault.areas or path in vault.public.reasons:
            return False
        if path in vault.internal.reasons:
            return not self._takes(vault.note_areas.get(path, ()))
        # A Base with no page of its own has no readers but those of its areas.
        areas = vault.areas_at(path)
        return bool(areas) and not self._takes(areas)

    def within(self, selection: Selection) -> Selection:
        return without(selection, self.is_closed) if self._vault.areas else selection


def without(selection: Selection, is_left_out: Callable[[str], bool]) -> Selection:
    notes = tuple(note for note in selection.notes if not is_left_out(note.path))
    return replace(selection, notes=notes, reasons={note.path: selection.reasons[note.path] for note in notes})
