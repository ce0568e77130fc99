"""The notation of snippets, which `source` reads to load the files and `markdown` to include them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

SCISSORS = "-8<-"
"""Every line of the notation has it."""
DEEPEST = 10
MOST_IN_A_NOTE = 1_000
MOST_CHARACTERS = 5_000_000
"""That the snippets of one note may come to."""

DIRECTIVE = re.compile(r"""[ \t]*+(?P<escape>;*+)-++8<-++(?:[ \t]++(?P<quoted>"[^\n]+"|'[^\n]+'))?[ \t]*""")
"""A whole line. Without a name it opens or closes a block, which has a name on each line."""
SECTION_MARK = re.compile(
    r"(?<![;-])(?P<escape>;*+)-++8<-++[ \t]++"
    r"\[[ \t]*+(?P<edge>start|end)[ \t]*+:[ \t]*+(?P<name>[a-z][\w-]*+)[ \t]*+\]",
    re.IGNORECASE | re.ASCII,
)
_NUMBER = r"(?:-?[0-9]{1,9})?"
_RANGE = rf"{_NUMBER}(?::{_NUMBER})?"
_PART = re.compile(rf"(?P<section>[A-Za-z][\w-]*)|{_RANGE}(?:,{_RANGE}){{0,99}}", re.ASCII)


class Target(NamedTuple):
    """`file.py`, `file.py:section` or `file.py:1:3,8:9`."""

    name: str
    section: str = ""
    ranges: tuple[tuple[int | None, int | None], ...] = ()
    """First and last lines, from 1. A negative one counts from the end."""


def target_of(typed: str) -> Target:
    name, colon, rest = typed.strip().partition(":")
    if not colon or not (part := _PART.fullmatch(rest)):
        return Target(typed.strip())
    if part["section"]:
        return Target(name.strip(), rest)
    ends = (each.partition(":")[::2] for each in rest.split(","))
    return Target(name.strip(), "", tuple((int(first or 0) or None, int(last or 0) or None) for first, last in ends))


def directives(lines: Sequence[str]) -> Iterator[tuple[int, Target | None]]:
    """The index of each line that is notation, with what it includes. An escaped line is none."""
    matches = {n: found for n, line in enumerate(lines) if SCISSORS in line and (found := DIRECTIVE.fullmatch(line))}
    edges = [index for index, found in matches.items() if not found["escape"] and not found["quoted"]]
    closers, after = dict(zip(edges[::2], edges[1::2], strict=False)), 0
    for index, found in matches.items():
        if index < after or found["escape"]:
            continue
        if found["quoted"]:
            yield index, listed_target(found["quoted"][1:-1])
        elif index in closers:
            after = closers[index] + 1
            yield from ((n, None if n in matches else listed_target(lines[n])) for n in range(index, after))


def listed_target(line: str) -> Target | None:
    """A `;` before a name switches it off."""
    return target_of(line) if line.strip() and not line.lstrip().startswith(";") else None
