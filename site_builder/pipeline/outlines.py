"""Gives each note its outline. One that has not changed keeps the very same, so identity tells what has."""

from collections.abc import Mapping
from pathlib import Path

from site_builder.links.outline import Outline
from site_builder.markdown.model import Options
from site_builder.pipeline.parsing import parse_all, trim_parsed
from site_builder.progress import Progress
from site_builder.source.model import Note, Vault


def outlines_of(
    vault: Vault, earlier: Mapping[str, Outline], cache: Path | None, progress: Progress
) -> dict[str, Outline]:
    """By vault path, for the notes of either audience. `earlier` were parsed with the same options."""
    notes = {note.path: note for selection in (vault.public, vault.internal) for note in selection.notes}
    changed = {path: note for path, note in notes.items() if path not in earlier or earlier[path].note != note}
    options, bodies = Options(vault.strict_line_breaks, vault.config.limits.nesting), _bodies(changed)
    parsed = dict(zip(bodies, parse_all(list(bodies.values()), options, cache, progress), strict=True))
    if cache and changed:
        trim_parsed(cache, _bodies(notes).values(), options)
    return {path: Outline(note, parsed) if path in changed else earlier[path] for path, note in notes.items()}


def _bodies(notes: Mapping[str, Note]) -> dict[str, str]:
    return {file.path: file.body for note in notes.values() for file in (note.file, note.pointed) if file}
