"""Retypes the `--8<--` lines that include a note which moves."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from reader_service.changes.splice import Replacement
from site_builder.forms import Snippet
from site_builder.snippet_syntax import SCISSORS
from site_builder.source.model import TextFile
from site_builder.source.snippets import mentions


def _new_names(file: TextFile, moves: Mapping[str, str], folders: Sequence[str]) -> dict[str, str]:
    return {
        snippet.name: posixpath.relpath(f"/{moves[snippet.path]}", f"/{folder}")
        for snippet in file.snippets
        for folder in reversed(folders)
        if snippet.path in moves and posixpath.normpath(posixpath.join(folder, snippet.name)) == snippet.path
    }


def renamed(file: TextFile, moves: Mapping[str, str], folders: Sequence[str]) -> list[Snippet]:
    """The snippets that move, under their new names."""
    names = _new_names(file, moves, folders)
    return [snippet._replace(name=names[snippet.name]) for snippet in file.snippets if snippet.name in names]


def retyped_snippets(
    file: TextFile, text: str, moves: Mapping[str, str], folders: Sequence[str]
) -> Iterator[Replacement]:
    """`text` is the whole file's, and `moves` is between workspace paths."""
    names = _new_names(file, moves, folders)
    if not names:
        return
    lines = file.body.split("\n")
    starts = list(accumulate((len(line) + 1 for line in lines), initial=len(text) - len(file.body)))
    for index, name in mentions(file.body):
        if name in names:
            start = starts[index] + lines[index].index(name, max(lines[index].find(SCISSORS), 0))
            yield Replacement(start, start + len(name), names[name])
