"""Finds the citations in source files."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from reader_service.documents.addresses import PAGES
from site_builder.diagnostics import Refused, error
from site_builder.source.encoding import decode
from site_builder.source.files import SITE_MARK

# The path may be typed with spaces or in Chinese. An anchor holds no punctuation, which ends a sentence instead.
_CITATION = re.compile(
    rf"{PAGES}/(?:(?!{PAGES}/)[^?\n\"`<>]){{1,1000}}\?(?:\w+=\w+&(?:amp;)?)*snapshot=[0-9a-f]+\b"
    r"(?:&(?:amp;)?\w+=\w+)*(?:#(?:%[0-9A-Fa-f]{2}|[\w^-])+)?"
)
_NOT_SOURCE = frozenset({".git", ".hg", ".pressmark", ".venv", "node_modules", "__pycache__"})


class Found(NamedTuple):
    file: Path
    line: int
    url: str


def citations_in(paths: Iterable[Path], skipped: Iterable[Path] = ()) -> Iterator[Found]:
    """`skipped` folders hold copies of the notes, not source."""
    for file in _files(paths, frozenset(skipped)):
        for number, line in enumerate(_text(file.read_bytes()).split("\n"), 1):
            yield from (Found(file, number, match[0]) for match in _CITATION.finditer(line))


def _files(paths: Iterable[Path], skipped: frozenset[Path]) -> Iterator[Path]:
    def fail(problem: OSError) -> None:
        raise problem

    for path in paths:
        if not path.exists():
            raise Refused(error("not_found", f"There is no file or folder {path}."))
        if not path.is_dir():
            yield path
            continue
        for parent, folders, names in os.walk(path, onerror=fail):
            folders[:] = sorted(name for name in folders if _holds_source(Path(parent, name), skipped))
            yield from (file for name in sorted(names) if (file := Path(parent, name)).is_file())


def _holds_source(folder: Path, skipped: frozenset[Path]) -> bool:
    return folder.name not in _NOT_SOURCE and folder.resolve() not in skipped and not (folder / SITE_MARK).exists()


def _text(data: bytes) -> str:
    """A citation is ASCII as Pressmark writes it, so it is found in any other encoding too."""
    try:
        return decode(data).text
    except Refused:
        return data.decode(errors="replace")
