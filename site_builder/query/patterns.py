"""Testing, replacing and splitting with JavaScript's regular expressions, within the limits of a run."""

import re
import time
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from site_builder.query.pattern_syntax import bad_pattern, translated
from site_builder.query.values import Regex

if TYPE_CHECKING:
    from regex import Match, Pattern

    from site_builder.query.run import Run

_LONGEST = 1000
_FLAGS = frozenset("dgimsuvy")
_SUBSTITUTION = re.compile(r"\$(?:[$&`']|[0-9]{1,2}|<(\w*)>)")


class Piece(NamedTuple):
    """A part of the result of replacing: a slice of the text, or of the replacement."""

    is_of_replacement: bool
    start: int
    end: int


@lru_cache(maxsize=64)
def compiled(regex: Regex) -> "Pattern[str]":
    import regex as engine  # Slow to import, and few queries have a pattern.

    if len(regex.pattern) > _LONGEST:
        raise bad_pattern(f"is over {_LONGEST:,} characters; shorten it")
    if not _FLAGS.issuperset(regex.flags) or len(set(regex.flags)) < len(regex.flags):
        raise bad_pattern("has a flag that is unknown or given twice; the usual ones are g, i, m, s and u")
    source = translated(regex.pattern, regex.flags)
    try:
        # Without `-f`, "ß" would match "ss".
        return engine.compile(f"(?i-f){source}" if "i" in regex.flags else source, engine.VERSION1, cache_pattern=False)
    except engine.error:
        raise bad_pattern("has a group's name or a `\\p{…}` that is not valid") from None


def matches(run: "Run", regex: Regex, text: str) -> bool:
    def test(pattern: "Pattern[str]", timeout: float) -> bool:
        return (pattern.match if "y" in regex.flags else pattern.search)(text, timeout=timeout) is not None

    return run.with_pattern(regex, test)


def replace(run: "Run", regex: Regex, text: str, replacement: str) -> str:
    """Only the first match, unless the pattern has the flag `g`."""
    sources = text, replacement
    return "".join(sources[source][start:end] for source, start, end in replaced_pieces(run, regex, text, replacement))


def replaced_pieces(run: "Run", regex: Regex, text: str, replacement: str) -> list[Piece]:
    def collect(pattern: "Pattern[str]", timeout: float) -> list[Piece]:
        template, pieces, size, done = list(_template(pattern, replacement)), [], 0, 0
        for found in _found(pattern, text, timeout, is_sticky="y" in regex.flags):
            run.spend(1 + len(template))
            for piece in (Piece(False, done, found.start()), *(_filled(part, found) for part in template)):
                if piece.end > piece.start:
                    pieces.append(piece)
                    size += piece.end - piece.start
            run.require_size(size)
            done = found.end()
            if "g" not in regex.flags:
                break
        return [*pieces, Piece(False, done, len(text))]

    return run.with_pattern(regex, collect)


def split(run: "Run", regex: Regex, text: str) -> list[str]:
    """What the groups of a separator capture is among the parts. A group that took no part gives the empty text."""
    return [text[start:end] for start, end in split_spans(run, regex, text)]


def split_spans(run: "Run", regex: Regex, text: str) -> list[tuple[int, int]]:
    def collect(pattern: "Pattern[str]", timeout: float) -> list[tuple[int, int]]:
        if not text:
            return [] if pattern.match(text, timeout=timeout) else [(0, 0)]
        spans, size, done = [], 0, 0
        for found in _found(pattern, text, timeout, is_sticky=False):
            if found.end() == done or found.start() == len(text):
                continue
            captured = [(max(start, 0), max(end, 0)) for start, end in found.regs[1:]]
            spans += [(done, found.start()), *captured]
            # A group within a lookahead can capture the rest of the text at each match.
            size += sum(end - start for start, end in captured)
            run.require_size(max(size, len(spans)))
            done = found.end()
        return [*spans, (done, len(text))]

    return run.with_pattern(regex, collect)


def _found(pattern: "Pattern[str]", text: str, timeout: float, *, is_sticky: bool) -> "Iterator[Match[str]]":
    """Unlike `finditer`, it moves on after an empty match, and has one timeout for all the matches."""
    find, deadline, position = pattern.match if is_sticky else pattern.search, time.thread_time() + timeout, 0
    while position <= len(text):
        if (left := deadline - time.thread_time()) <= 0:
            raise TimeoutError
        if not (found := find(text, position, timeout=left)):
            return
        yield found
        position = found.end() + (found.end() == found.start())


def _template(pattern: "Pattern[str]", replacement: str) -> Iterator[Piece | int | str]:
    """Slices of the replacement, numbers of groups, and the marks for what is before and after the match."""
    done = 0
    for found in _SUBSTITUTION.finditer(replacement):
        mark, end = found[0][1:], found.end()
        part: Piece | int | str
        if mark.isdigit():
            if len(mark) == 2 and int(mark) > pattern.groups:
                mark, end = mark[0], end - 1
            if not 0 < (part := int(mark)) <= pattern.groups:
                continue
        elif found[1] is not None:
            if not pattern.groupindex:
                continue
            part = pattern.groupindex.get(found[1], Piece(True, 0, 0))
        else:
            part = 0 if mark == "&" else Piece(True, end - 1, end) if mark == "$" else mark
        yield from (Piece(True, done, found.start()), part)
        done = end
    yield Piece(True, done, len(replacement))


def _filled(part: Piece | int | str, found: "Match[str]") -> Piece:
    if isinstance(part, Piece):
        return part
    if isinstance(part, int):
        return Piece(False, *found.span(part))
    return Piece(False, 0, found.start()) if part == "`" else Piece(False, found.end(), len(found.string))
