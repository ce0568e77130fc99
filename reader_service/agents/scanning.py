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

# The path may be typed with spaces or in Chinese.
_PATH = rf"{PAGES}/(?:(?!{PAGES}/)[^?\n\"`<>]){{1,1000}}"
_PARAMETER = r"[A-Za-z_]+=[0-9A-Za-z%+_-]*"
# An anchor holds no punctuation, which ends a sentence instead. Chinese prose may follow an encoded one with no space.
_ANCHOR = r"#(?:[0-9A-Za-z_-]*%(?:(?!-->)[0-9A-Za-z%_-])+|(?:(?!-->)[\w^-])+)"
# Whatever stands for the id is taken, so that a damaged one is reported. A variable or the word ID is only a pattern.
_CITATION = (
    rf"{_PATH}\?(?:{_PARAMETER}&(?:amp;)?)*snapshot=(?!ID\b|[{{$<%])[0-9A-Za-z]*"
    rf"(?:&(?:amp;)?{_PARAMETER})*(?:{_ANCHOR})?"
)
_ADDRESS = re.compile(rf"(?P<citation>{_CITATION})|{_PATH}?\.(?:md|base(?![./]\w))\b")
_NOT_SOURCE = frozenset({".git", ".hg", ".pressmark", ".venv", "node_modules", "__pycache__"})


class Found(NamedTuple):
    file: Path
    line: int
    url: str
    pinned: bool
    """If not, it names a note but no snapshot: a plain link, or a citation that was cut or mistyped."""


def citations_in(paths: Iterable[Path], skipped: Iterable[Path] = ()) -> Iterator[Found]:
    """`skipped` folders hold copies of the notes, not source."""
    for file in _files(paths, frozenset(skipped)):
        for number, line in enumerate(_text(file.read_bytes()).split("\n"), 1):
            for match in _ADDRESS.finditer(line.replace("\\/", "/")):  # JSON may escape a slash.
                yield Found(file, number, match[0], pinned=bool(match["citation"]))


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
