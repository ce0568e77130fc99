"""Turns a file's bytes into text, and remembers how they were saved."""

import codecs
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Literal

from msgspec import Struct

from site_builder.diagnostics import Refused, error

Encoding = Literal["utf-8", "utf-16-le", "utf-16-be"]

_LINE_END = re.compile(r"\r\n|\r|\n")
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


def encode_like(text: str, original: bytes | None) -> bytes:
    """The text as `original` was saved: its encoding, its BOM and, line for line, its line ends. Else UTF-8 with LF."""
    lines = _LINE_END.split(text.lstrip("\ufeff"))
    if original is None:
        return "\n".join(lines).encode()
    saved = decode(original)
    raw = original.decode(saved.encoding)
    marks = raw[: len(raw) - len(raw.lstrip("\ufeff"))]
    old_ends, ends = _LINE_END.findall(raw), [saved.line_end] * (len(lines) - 1)
    if len(set(old_ends)) > 1:
        for new, old in _same_lines(lines[:-1], saved.text.split("\n")[:-1]):
            ends[new] = old_ends[old]
    for number in range(len(ends) - 1):
        if ends[number] == "\r" and not lines[number + 1] and ends[number + 1] == "\n":
            ends[number + 1] = "\r"  # Side by side they would read as one line end.
    return (marks + "".join(line + end for line, end in zip(lines, [*ends, ""], strict=True))).encode(saved.encoding)


def _same_lines(new: list[str], old: list[str]) -> Iterator[tuple[int, int]]:
    """Pairs each line with the one that it was, edited or not."""
    head = _shared(new, old)
    tail = _shared(new[head:][::-1], old[head:][::-1])
    yield from zip(range(head), range(head), strict=True)
    yield from zip(range(len(new) - tail, len(new)), range(len(old) - tail, len(old)), strict=True)
    middle = SequenceMatcher(None, new[head : len(new) - tail], old[head : len(old) - tail])
    for _, new_start, new_end, old_start, old_end in middle.get_opcodes():
        yield from zip(range(head + new_start, head + new_end), range(head + old_start, head + old_end), strict=False)


def _shared(first: list[str], second: list[str]) -> int:
    """How many lines both start with."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))
