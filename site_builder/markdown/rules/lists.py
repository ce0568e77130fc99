"""Lists and `---`. They are a vault's commonest blocks, and markdown-it reads them a character at a time."""

import re

from site_builder.markdown.states import BlockState

_MARKER = re.compile(r"([0-9]{1,9}(?=[.)])|(?=[-+*]))(.)([ \t]++|\Z)")
_RULE = re.compile(r"([-*_])(?:[ \t]*+\1){2,}+[ \t]*+")
_TAB = 4
_CODE_INDENT = 4


def thematic_break(state: BlockState, start: int, _end: int, silent: bool) -> bool:
    rule = _RULE.fullmatch(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if not rule or state.is_code_block(start):
        return False
    if not silent:
        state.line = start + 1
        token = state.push("hr", "hr", 0)
        token.markup, token.map = rule[1], [start, state.line]
    return True


def list_block(state: BlockState, start: int, end: int, silent: bool) -> bool:
    marker = _MARKER.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if not marker:
        return False
    column = state.sCount[start]
    is_within = column >= state.blkIndent
    # What is short of an item's content is measured from the list's own margin.
    margin = state.blkIndent if is_within or state.listIndent < 0 else state.listIndent
    if column - margin >= _CODE_INDENT:
        return False
    if not silent:
        _push_list(state, marker, start, end)
    elif is_within and state.parentType == "paragraph":
        return marker.end() < state.eMarks[start] and int(marker[1] or 1) == 1
    return True


def _push_list(state: BlockState, first_marker: re.Match[str], start: int, end: int) -> None:
    number, symbol, _ = first_marker.groups()
    kind, tag = ("ordered_list", "ol") if number else ("bullet_list", "ul")
    first = len(state.tokens)
    opening = state.push(f"{kind}_open", tag, 1)
    if number and int(number) != 1:
        opening.attrs = {"start": int(number)}
    outer = state.parentType, state.tight, state.listIndent, state.blkIndent
    margin = state.listIndent = state.blkIndent
    state.parentType = "list"
    line, is_tight = start, True
    marker: re.Match[str] | None = first_marker
    while marker:
        state.tight = True
        _push_item(state, marker, line, end)
        state.blkIndent = margin
        after = state.line
        marker = _next_marker(state, after, end, symbol) if after < end else None
        if not state.tight or (marker and after - line > 1 and state.isEmpty(after - 1)):
            is_tight = False
        line = after
    state.parentType, state.tight, state.listIndent, state.blkIndent = outer
    if is_tight:
        level = state.level + 1
        for token in state.tokens[first:]:
            if token.level == level and token.tag == "p":
                token.hidden = True
    state.push(f"{kind}_close", tag, -1)
    opening.markup, opening.map = symbol, [start, line]


def _push_item(state: BlockState, marker: re.Match[str], line: int, end: int) -> None:
    number, symbol, gap = marker.groups()
    shift, column = state.tShift[line], state.sCount[line]
    after_marker, width = column + len(number) + 1, len(gap)
    if "\t" in gap:
        past_stop = (after_marker + state.bsCount[line]) % _TAB
        width = len((" " * past_stop + gap).expandtabs(_TAB)) - past_stop
    content = marker.end()
    is_empty = content == state.eMarks[line]
    item = state.push("list_item_open", "li", 1)
    if is_empty and state.isEmpty(line + 1):
        # An item may start with one blank line, but not with two.
        state.line = min(line + 2, end)
    else:
        state.blkIndent = after_marker + (1 if is_empty or width > _CODE_INDENT else width)
        state.tShift[line], state.sCount[line] = content - state.bMarks[line], after_marker + width
        state.md.block.tokenize(state, line, end)
        state.tShift[line], state.sCount[line] = shift, column
    state.push("list_item_close", "li", -1)
    item.info, item.markup, item.map = number, symbol, [line, state.line]


def _next_marker(state: BlockState, line: int, end: int, symbol: str) -> re.Match[str] | None:
    if not 0 <= state.sCount[line] - state.blkIndent < _CODE_INDENT:
        return None
    marker = _MARKER.match(state.src, state.bMarks[line] + state.tShift[line], state.eMarks[line])
    # Nothing else that ends a list starts like an item.
    return marker if marker and marker[2] == symbol and not thematic_break(state, line, end, True) else None
