"""Which notes show a `.base` file. One that is embedded needs no manifest entry, so only the notes can tell."""

from collections.abc import Collection

from site_builder.links.locator import Locator
from site_builder.links.names import Found, Names
from site_builder.links.outline import own_slots
from site_builder.markdown.model import Embed
from site_builder.pipeline.parsing import options_of, parse_all
from site_builder.source.model import Selection, Vault
from site_builder.source.selection import NamedFiles


def embedders(vault: Vault, selection: Selection, bases: Collection[str]) -> dict[str, set[str]]:
    """For each of these bases that the audience sees embedded, the notes that embed it. All are vault paths."""
    wanted = {path for path in bases if path in vault.files.paths and not selection.rules.excludes(path)}
    if not wanted:
        return {}
    named = ((note, NamedFiles([note].copy, selection.audience, vault.config.site)) for note in selection.notes)
    notes = [note for note, names in named if any(path in names for path in wanted)]
    texts = [(note, file) for note in notes for file in (note.file, note.pointed) if file]
    locator, found = Locator(vault, selection, Names(vault.paths)), dict[str, set[str]]()
    parsed = parse_all([file for _, file in texts], options_of(vault), None)
    for (note, file), body in zip(texts, parsed, strict=True):
        for slot in own_slots(body):
            target = locator.locate(file.path, slot.reference) if isinstance(slot, Embed) else None
            if isinstance(target, Found) and target.path in wanted:
                found.setdefault(target.path, set()).add(note.path)
    return found
