"""Gives each note its outline. One that has not changed keeps the very same, with all that was worked out for it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from site_builder.links.outline import Outline
from site_builder.pipeline.parsing import Parser, options_of
from site_builder.progress import Progress
from site_builder.source.model import Note, TextFile, Vault


class Outlines(NamedTuple):
    all: dict[str, Outline]
    """By vault path."""
    new: list[Outline]
    parser: Parser


@contextmanager
def outlines_of(
    vault: Vault,
    earlier: Mapping[str, Outline],
    cache: Path | None,
    progress: Progress,
    edited: Iterable[Note] | None = None,
) -> Iterator[Outlines]:
    """For the notes of either audience. `earlier` were made with the same options, and for all but the `edited`.

    To ask for a note's text waits until it is parsed, so linking can begin while the workers go on.
    """
    parser = Parser(options_of(vault), cache)
    if edited is None:
        notes = {note.path: note for note in (*vault.public.notes, *vault.internal.notes)}
        earlier = {path: earlier[path] for path in notes if path in earlier and earlier[path].note == notes[path]}
        edited = (note for path, note in notes.items() if path not in earlier)
    new = [Outline(note, parser) for note in edited]
    outlines = {**earlier, **{outline.note.path: outline for outline in new}}
    with parser.ahead(_files(new), progress):
        yield Outlines(outlines, new, parser)
    if new:
        parser.trim(_files(outlines.values()), len(outlines))


def _files(outlines: Iterable[Outline]) -> Iterator[TextFile]:
    return (text.file for outline in outlines for text in outline.texts)
