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
    """By vault path."""

    all: dict[str, Outline]
    changed: dict[str, Note]
    parser: Parser

    def unloaded(self) -> dict[str, Outline]:
        """As `all`, without what was parsed for the changed notes. That is most of the memory of a build."""
        return self.all | {path: Outline(note, self.parser) for path, note in self.changed.items()}


@contextmanager
def outlines_of(
    vault: Vault, earlier: Mapping[str, Outline], cache: Path | None, progress: Progress
) -> Iterator[Outlines]:
    """For the notes of either audience. `earlier` were made with the same options.

    To ask for a note's text waits until it is parsed, so linking can begin while the workers go on.
    """
    parser, outlines, changed = Parser(options_of(vault), cache), dict[str, Outline](), dict[str, Note]()
    for note in (*vault.public.notes, *vault.internal.notes):
        if (path := note.path) not in outlines:
            outline = earlier.get(path)
            if outline is None or (outline.note is not note and outline.note != note):
                outline, changed[path] = Outline(note, parser), note
            outlines[path] = outline
    with parser.ahead(_files(changed.values()), progress):
        yield Outlines(outlines, changed, parser)
    if changed:
        parser.trim(_files(outline.note for outline in outlines.values()), len(outlines))


def _files(notes: Iterable[Note]) -> Iterator[TextFile]:
    return (file for note in notes for file in (note.file, note.pointed) if file)
