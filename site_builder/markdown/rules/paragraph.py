"""Paragraphs and underlined headings. Unlike CommonMark's, they run on to the end of a comment that starts a line."""

import re

from markdown_it.rules_block import StateBlock

from site_builder.markdown.rules.block_id import is_marker_line
from site_builder.markdown.scanner import COMMENT_OPENERS
from site_builder.markdown.states import BlockState, content_start, push_inline, source_of

_MAY_RUN_ON = re.compile(r"%%|<!--|\$\$")
_OPENER = re.compile(r"\\.|`+|%%|<!--|\$\$?")
_BLANK_LINE = re.compile(r"\n[ \t>]*+(?:\n|\Z)")
_CLOSERS = {"%%": re.compile("%%"), "<!--": re.compile("-->")}
_HTML_OPENER = re.compile("<!--")
_UNDERLINE = re.compile(r"(?:=+|-+)[ \t]*")


class Lines:
    """Reads a paragraph line by line, knowing which comments and formulas are open."""

    def __init__(self, state: StateBlock) -> None:
        self._state = state
        self._source = source_of(state)
        self.read_to = 0
        """Past the end of the line, while a comment opened in mid-line is open."""
        self.only_comments = False
        """The last line that was taken shows nothing."""

    def opens_comment(self, line: int) -> bool:
        start = content_start(self._state, line)
        return start >= self.read_to and self._state.src.startswith(COMMENT_OPENERS, start)

    def take(self, line: int) -> int:
        """Gives the line on which this one ends: a later one if it starts a comment or holds the start of a formula."""
        text, scanner = self._state.src, self._source.scanner
        start, line_end = content_start(self._state, line), self._state.eMarks[line]
        self.only_comments = False
        if not _MAY_RUN_ON.search(text, start, line_end):
            return line
        position = max(start, self.read_to)
        hidden = position == start
        while match := _OPENER.search(text, position, line_end):
            opener = match[0]
            hidden = hidden and opener in COMMENT_OPENERS and not text[position : match.start()].strip()
            end = scanner.comment_end(match.start()) if hidden else self._end_of(match, line_end)
            hidden = hidden and end is not None
            position = end or match.end()
            if position > line_end and (hidden or self._runs_on(match, position)):
                line = self._source.line_at(position) - 1
                line_end = self._state.eMarks[line]
        self.read_to = position
        self.only_comments = hidden and not text[position:line_end].strip()
        return line

    def _runs_on(self, opener: re.Match[str], end: int) -> bool:
        """May what opens in mid-line take in other blocks? A stray `<!--` must not pair with a later comment."""
        if opener[0] != "<!--":
            return opener[0] == "$$"
        later = self._source.scanner.find(_HTML_OPENER, opener.end())
        return not later or later.start() >= end

    def _end_of(self, match: re.Match[str], line_end: int) -> int | None:
        scanner, opener = self._source.scanner, match[0]
        if opener[0] == "\\":
            return None
        if opener[0] == "`":
            return scanner.code_end(*match.span())
        if opener in _CLOSERS:
            closer = scanner.find(_CLOSERS[opener], match.start() + 2)
            return closer.end() if closer else None
        end = scanner.maths_end(match.start())
        if end is None or end <= line_end:
            return end
        # `$$` rating a price in one list item and in the next is no formula.
        blank = scanner.find(_BLANK_LINE, line_end)
        closing_line = self._source.line_at(end) - 1
        stays_in_item = self._state.sCount[closing_line] >= self._state.blkIndent
        return end if opener == "$$" and stays_in_item and not (blank and blank.start() < end) else None


def commented_paragraph(state: BlockState, start: int, end: int, silent: bool) -> bool:
    """Goes before the other rules, lest one of them find a table or HTML in a comment."""
    return (
        state.src.startswith(COMMENT_OPENERS, content_start(state, start))
        and not state.is_code_block(start)
        and paragraph(state, start, end, silent)
    )


def paragraph(state: BlockState, start: int, end: int, _silent: bool) -> bool:
    parent, state.parentType = state.parentType, "paragraph"
    below = start + 1
    # Most are one line, with a blank one or the next item of their list below it.
    if start not in state.may_run_on and (
        below >= end
        or state.bMarks[below] + state.tShift[below] >= state.eMarks[below]
        or (
            0 <= state.sCount[below] < state.blkIndent
            and below not in state.may_run_on
            and _is_interrupted(state, below, end)
        )
    ):
        state.parentType = parent
        first = state.bMarks[start] + state.tShift[start]
        text = state.src[first : state.eMarks[start]].rstrip(" \t")
        state.push_line("paragraph_open", "paragraph_close", "p", start, text, first + len(text))
        return True
    lines = Lines(state)
    last = lines.take(start)
    underline = ""
    # An indented comment below another is no code block, which would publish it.
    while lines.only_comments and last + 1 < end and state.is_code_block(last + 1) and lines.opens_comment(last + 1):
        last = lines.take(last + 1)
    if not lines.only_comments:
        while last + 1 < end and not state.isEmpty(last + 1) and not is_marker_line(state, last):
            line = last + 1
            goes_on = lines.opens_comment(line) or state.sCount[line] < 0 or state.is_code_block(line)
            if not goes_on and _is_empty_bullet(state, line):
                break
            # MkDocs makes a heading only of a single line.
            if not goes_on and (last == start or not source_of(state).options.mkdocs):
                underline = _underline(state, line)
            if underline or (not goes_on and _is_interrupted(state, line, end)):
                break
            last = lines.take(line)
    state.parentType = parent
    state.line = last + 1 + bool(underline)
    kind, tag = ("heading", "h1" if underline == "=" else "h2") if underline else ("paragraph", "p")
    state.push(f"{kind}_open", tag, 1).map = [start, state.line]
    push_inline(state, content_start(state, start), state.eMarks[last])
    state.push(f"{kind}_close", tag, -1)
    return True


def _is_empty_bullet(state: StateBlock, line: int) -> bool:
    """In a list, a lone `-` is an item that is yet to be written. CommonMark would make a heading of the one above."""
    return state.listIndent >= 0 and state.src[content_start(state, line) : state.eMarks[line]].rstrip() == "-"


def _underline(state: StateBlock, line: int) -> str:
    match = _UNDERLINE.fullmatch(state.src, content_start(state, line), state.eMarks[line])
    return match[0][0] if match and state.sCount[line] >= state.blkIndent else ""


def _is_interrupted(state: StateBlock, line: int, end: int) -> bool:
    (interrupts,) = state.md.block.ruler.getRules("paragraph")
    return interrupts(state, line, end, True)
