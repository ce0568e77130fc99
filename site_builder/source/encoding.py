"""Turns a file's bytes into text, and remembers how they were saved."""

import codecs
from typing import Literal

from msgspec import Struct

from site_builder.diagnostics import Refused, error

Encoding = Literal["utf-8", "utf-16-le", "utf-16-be"]

_MARKS: dict[Encoding, bytes] = {
    "utf-8": codecs.BOM_UTF8,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}


class Decoded(Struct, frozen=True):
    text: str
    """With LF line ends and no BOM."""
    encoding: Encoding
    bom: bool
    line_end: str
    """The one that most lines have."""


def decode(data: bytes, path: str = "") -> Decoded:
    """Raises Refused, naming `path`, unless the bytes are UTF-8, or UTF-16 with a BOM."""
    marked = next((name for name, mark in _MARKS.items() if data.startswith(mark)), None)
    encoding = marked or "utf-8"
    try:
        text = data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as problem:
        raise _refusal(path, data[: problem.start].decode(encoding).count("\n") + 1) from None
    # UTF-16 without a BOM, and UTF-32, can decode without complaint: into text that has NULs between its letters.
    if "\0" in text[:2] or text.count("\0") > 1 + len(text) // 10:
        raise _refusal(path, 1)
    line_end = "\n"
    if "\r" in text:
        pairs = text.count("\r\n")
        counts = {"\n": text.count("\n") - pairs, "\r\n": pairs, "\r": text.count("\r") - pairs}
        line_end = max(counts, key=counts.__getitem__)
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text, encoding, marked is not None, line_end)


def _refusal(path: str, line: int) -> Refused:
    message = "This file is neither UTF-8 nor UTF-16 with a byte order mark. Save it as UTF-8."
    return Refused(error("encoding", message, path, line))
