"""Changes parts of a file and keeps every other byte."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from site_builder.source.encoding import decode


class Replacement(NamedTuple):
    """Offsets are in the decoded text, which has LF line ends and no BOM."""

    start: int
    end: int
    text: str


def spliced(data: bytes, replacements: Iterable[Replacement]) -> bytes:
    decoded = decode(data)
    whole = data.decode(decoded.encoding)
    raw = whole.lstrip("\ufeff")
    pairs = [pair.start() - earlier for earlier, pair in enumerate(re.finditer("\r\n", raw))]
    parts, done = [whole[: len(whole) - len(raw)]], 0
    for start, end, text in sorted(set(replacements)):
        parts += [raw[done : start + bisect_left(pairs, start)], text.replace("\n", decoded.line_end)]
        done = end + bisect_left(pairs, end)
    return "".join([*parts, raw[done:]]).encode(decoded.encoding)
