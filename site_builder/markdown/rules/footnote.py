"""`[^name]`, its definition `[^name]: text`, and `^[an inline note]`."""

import re

from markdown_it.rules_block import StateBlock

from site_builder.markdown.budget import FOOTNOTE_MARK
from site_builder.markdown.rules.brackets import bracket_at
from site_builder.markdown.states import InlineState, content_start, source_of

_MARK = re.compile(r"\[\^([^\[\]\s][^\[\]\n]*+)\]")
_DEFINITION = re.compile(_MARK.pattern + r":[ \t]*")
_INDENT = 4


def footnote_mark(state: InlineState) -> bool:
    mark = _MARK.match(state.src, state.pos, state.posMax)
    if not mark or mark[1].casefold() not in state.excerpt.source.footnote_names:
        return False
    state.excerpt.source.budget.spend(FOOTNOTE_MARK)
    state.emit("footnote_mark", mark.end(), mark[1].casefold())
    return True


def inline_footnote(state: InlineState) -> bool:
    start = state.pos + 1
    bracket = bracket_at(state, start) if state.src.startswith("[", start) else None
    if not bracket or bracket.is_link or bracket.closed_at == start + 1:
        return False
    state.excerpt.source.budget.spend(FOOTNOTE_MARK)
    content = state.parse_within(start + 1, bracket.closed_at, is_label=False)
    state.emit(
        "inline_footnote", bracket.end, label=state.excerpt.span(start + 1, bracket.closed_at)
    ).children = content
    return True


def footnote_definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    label = _DEFINITION.match(state.src, content_start(state, start), state.eMarks[start])
    if not label or state.is_code_block(start):
        return False
    if silent:
        return True
    name = label[1].casefold()
    source_of(state).footnote_names.add(name)
    opening = state.push("footnote_open", "", 1)
    opening.meta = {"name": name, "start": label.start()}
    # Read like a list item whose marker is the label.
    before = state.tShift[start], state.sCount[start], state.blkIndent
    state.blkIndent += _INDENT
    state.tShift[start], state.sCount[start] = label.end() - state.bMarks[start], state.blkIndent
    state.md.block.tokenize(state, start, end)
    state.tShift[start], state.sCount[start], state.blkIndent = before
    state.push("footnote_close", "", -1)
    opening.map = [start, state.line]
    return True
