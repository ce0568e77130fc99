"""The text being parsed, and the way back to it from the text of a paragraph or a cell."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic, Severity
from site_builder.hiding import hiding_names
from site_builder.markdown.budget import LINES_PER_ELEMENT, Budget
from site_builder.markdown.model import NOT_TYPED, Options, Reference
from site_builder.markdown.scanner import Scanner

Span = tuple[int, int]

MASK = "\0"
"""Stands for each character of a comment where offsets have to be kept. The text itself holds none."""

_COMMENT_OR_ESCAPE = re.compile(r"\\[\\%<]|%%|<!--")


class TooDeep(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


@dataclass(frozen=True, slots=True)
class Destination:
    """Where a Markdown link leads."""

    typed: str
    """Without its angle brackets, and with comments masked."""
    start: int
    title: str
    in_snippet: bool = False


class Inclusion(NamedTuple):
    """Where the text of a snippet comes from, and where it goes."""

    host: "Source"
    line: int
    """Of the note, however deep the snippet is nested."""
    path: str
    numbers: Sequence[int]
    """The line of the file for each line of the text."""


class Source:
    """All that the rules learn about one text besides its tokens."""

    def __init__(
        self, text: str, options: Options, *, is_board: bool = False, inclusion: Inclusion | None = None
    ) -> None:
        """A snippet shares its note's budget, definitions and diagnostics."""
        host = inclusion.host if inclusion else None
        self.inclusion = inclusion
        self.text = text
        self.options = options
        self.is_board = is_board
        self.budget: Budget = host.budget if host else Budget(options.elements)
        self.budget.spend(text.count("\n") // LINES_PER_ELEMENT)
        self.scanner = Scanner(text)
        self.line_starts = [0, *accumulate([len(line) + 1 for line in text.split("\n")])]
        self.comments: list[Span] = []
        self.definitions: dict[str, Destination] = host.definitions if host else {}
        self.footnote_names: set[str] = host.footnote_names if host else set()
        self.diagnostics: list[Diagnostic] = host.diagnostics if host else []

    @cached_property
    def hiding_names(self) -> set[str]:
        return hiding_names(self.text)

    def line_at(self, offset: int) -> int:
        """Counted from 1, and so also the index of the next line."""
        return bisect_right(self.line_starts, offset)

    def line_start(self, index: int) -> int:
        return min(self.line_starts[index], len(self.text))

    def line_end(self, index: int) -> int:
        return self.line_starts[index + 1] - 1

    def warn(self, code: str, message: str, offset: int) -> None:
        self.report("warning", code, message, self.line_at(offset))

    def report(self, severity: Severity, code: str, message: str, line: int) -> None:
        path = ""
        if self.inclusion:
            path, numbers = self.inclusion.path, self.inclusion.numbers
            line = numbers[min(line, len(numbers)) - 1]
        self.diagnostics.append(Diagnostic(severity, code, path, line, message))

    def note_line(self, line: int) -> int:
        """All that a snippet holds is on the line that includes it."""
        return self.inclusion.line if self.inclusion else line

    def placed(self, reference: Reference) -> Reference:
        """What a snippet holds is typed nowhere in the note."""
        return replace(reference, line=self.inclusion.line, span=NOT_TYPED) if self.inclusion else reference

    def report_unclosed(self, offset: int) -> None:
        opener, closer = ("%%", "%%") if self.text[offset] == "%" else ("<!--", "-->")
        message = (
            f"this {opener} is never closed, so what it should hide would be published. Close it with {closer} "
            f"(to hide several paragraphs, put it at the start of a line), or write \\{opener} to show it"
        )
        self.report("error", "unclosed_comment", message, self.line_at(offset))


class Excerpt:
    """Text cut from the source without the `> ` and indentation that start its lines."""

    _line_ends: Sequence[int] = ()

    def __init__(self, source: Source, text: str, end: int) -> None:
        """`end` is where the text ends in the source. Its other lines end where the source's do."""
        self.source = source
        self.text = text
        self._end = end
        self._last_break = text.rfind("\n") if "\n" in text else -1

    @cached_property
    def scanner(self) -> Scanner:
        return Scanner(self.text)

    def offset(self, position: int) -> int:
        if position > self._last_break:
            return self._end - (len(self.text) - position)
        if not self._line_ends:
            self._line_ends = [end - 1 for end in accumulate(len(line) + 1 for line in self.text.split("\n"))]
        index = bisect_right(self._line_ends, position - 1)
        lines_below = len(self._line_ends) - 1 - index
        end = self.source.line_end(self.source.line_at(self._end) - 1 - lines_below)
        return end - (self._line_ends[index] - position)

    def span(self, start: int, end: int) -> Span:
        if start > self._last_break < end:
            shift = self._end - len(self.text)
            return shift + start, shift + end
        return self.offset(start), self.offset(end)

    def hide_comment(self, start: int, limit: int) -> int:
        """Records the comment opened at `start`, and gives its end. One left open hides all up to `limit`."""
        self.source.budget.spend(1)
        end = self.scanner.comment_end(start)
        if end is None or end > limit:
            self.source.report_unclosed(self.offset(start))
            end = limit
        self.source.comments.append(self.span(start, end))
        return end

    def masked(self, start: int, end: int) -> str:
        """A stretch that is not read as Markdown, such as a link's title, with its comments recorded and masked."""
        parts = []
        position = start
        while match := _COMMENT_OR_ESCAPE.search(self.text, position, end):
            if match[0][0] == "\\":
                parts.append(self.text[position : match.end()])
                position = match.end()
            else:
                parts.append(self.text[position : match.start()])
                position = self.hide_comment(match.start(), end)
                parts.append(MASK * (position - match.start()))
        return "".join(parts) + self.text[position:end]


def unmasked(text: str) -> str:
    return text.replace(MASK, "")


def trimmed_span(masked: str, start: int) -> Span:
    """Where `masked`, which is typed at `start`, lies without the spaces and comments around it."""
    blank = " \t\n" + MASK
    start += len(masked) - len(masked.lstrip(blank))
    return start, start + len(masked.strip(blank))
