"""What admonitions and tabs share: a first line with a title, and blocks below it."""

from typing import Any

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from site_builder.markdown.mkdocs.states import INDENT
from site_builder.markdown.source import Excerpt, Span
from site_builder.markdown.states import content_start, push_inline, source_of

REST_OF_HEADER = r"[ \t]*+(?:(?:%%|<!--).*)?"


def open_container(state: StateBlock, kind: str, line: int, title: Span | None, **meta: Any) -> Token:
    start, end = content_start(state, line), state.eMarks[line]
    first, last = title or (start, start)
    opening = state.push(f"{kind}_open", "div", 1)
    opening.map = [line, line + 1]
    opening.meta = {"header": (start, end), "title": (first, last), "indent": state.blkIndent, **meta}
    state.push("title_open", "", 1).map = [line, line + 1]
    push_inline(state, first, last)
    state.push("title_close", "", -1)
    Excerpt(source_of(state), state.src[last:end], end).masked(0, end - last)
    state.line = line + 1
    return opening


def read_indented(state: StateBlock, opening: Token, end: int) -> None:
    """The content ends at the first line that is not indented, even within a paragraph."""
    column, first = state.sCount[state.line - 1], state.skipEmptyLines(state.line)
    indent = max(min(state.sCount[first], column + INDENT), column + 1) if first < end else column + INDENT
    outer, state.blkIndent = state.blkIndent, indent
    opening.meta["indent"] = indent
    # A comment may run on past that line, and the content then goes on after it.
    while (after := indented_until(state, state.line, end, indent)) > state.line:
        read_blocks(state, after)
    state.blkIndent = outer
    close_container(state, opening, (state.eMarks[state.line - 1],) * 2)


def read_blocks(state: StateBlock, end: int) -> None:
    outer, state.parentType = state.parentType, "admonition"
    state.md.block.tokenize(state, state.line, end)
    state.parentType = outer


def close_container(state: StateBlock, opening: Token, closing: Span) -> None:
    assert opening.map
    state.push(opening.type.replace("_open", "_close"), "div", -1)
    opening.map[1] = state.line
    opening.meta["closing"] = closing


def indented_until(state: StateBlock, start: int, end: int, indent: int) -> int:
    """The line after the last of a run that is indented so far. Blank lines do not end the run."""
    after = start
    for line in range(start, end):
        if not state.isEmpty(line):
            if state.sCount[line] < indent:
                break
            after = line + 1
    return after


def reopened(state: StateBlock, kind: str) -> Token | None:
    """If a block of this kind has just ended, takes back its end and gives its opening token."""
    if not state.tokens or state.tokens[-1].type != f"{kind}_close":
        return None
    state.level += 1
    opening: Token = state.tokens.pop().meta["opening"]
    return opening


def close_group(state: StateBlock, opening: Token) -> None:
    """Ends a block that the next one may be added to."""
    assert opening.map
    opening.map[1] = state.line
    state.push(opening.type.replace("_open", "_close"), opening.tag, -1).meta["opening"] = opening
