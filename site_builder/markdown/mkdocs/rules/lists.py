"""Lists. An item's content is indented by four spaces whatever its marker, or by as little as CommonMark allows."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from site_builder.markdown.mkdocs.rules.code import fence
from site_builder.markdown.mkdocs.states import INDENT, mkdocs_state
from site_builder.markdown.states import content_start, source_of

_MARKER = re.compile(r"(?:(?P<number>[0-9]{1,9})[.)]|[-+*])(?![^ \t])")


def list_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not (marker := _marker(state, start)):
        return False
    if silent:
        is_in_paragraph = state.parentType == "paragraph" and state.sCount[start] >= state.blkIndent
        has_text = state.skipSpaces(marker.end()) < state.eMarks[start]
        return not is_in_paragraph or (has_text and marker["number"] in (None, "1"))
    end = _before_end_tag(state, start, end)
    kind, tag = ("ordered_list", "ol") if marker["number"] else ("bullet_list", "ul")
    opening = state.push(f"{kind}_open", tag, 1)
    if marker["number"] and int(marker["number"]) != 1:
        opening.attrs = {"start": int(marker["number"])}
    outer, state.parentType, state.line = state.parentType, "list", start
    while marker:
        line, first = state.line, len(state.tokens)
        item = state.push("list_item_open", "li", 1)
        item.info, item.markup = marker["number"] or "", marker[0][-1]
        is_tight = read_item(state, item, marker.end(), end)
        state.push("list_item_close", "li", -1)
        marker = _next_marker(state, end, is_ordered=tag == "ol")
        # Unlike in CommonMark, a blank line loosens only the items beside it.
        is_apart = (line > start and state.isEmpty(line - 1)) or (marker and state.isEmpty(state.line - 1))
        if is_tight and not is_apart:
            tighten(state, first)
    state.push(f"{kind}_close", tag, -1)
    opening.map, state.parentType = [start, state.line], outer
    return True


def _before_end_tag(state: StateBlock, start: int, end: int) -> int:
    """The end tag of the element around a list is not the last item's, however far it is indented."""
    around = mkdocs_state(state).elements.around(content_start(state, start))
    last = source_of(state).line_at(around.end) - 1 if around and around.end else end
    return last if start < last < end and state.src.startswith("</", content_start(state, last)) else end


def _marker(state: StateBlock, line: int) -> re.Match[str] | None:
    marker = _MARKER.match(state.src, content_start(state, line), state.eMarks[line])
    return marker if marker and not state.is_code_block(line) else None


def _next_marker(state: StateBlock, end: int, *, is_ordered: bool) -> re.Match[str] | None:
    line = state.line
    marker = _marker(state, line) if line < end and state.sCount[line] >= state.blkIndent else None
    if not marker or any(rule(state, line, end, True) for rule in state.md.block.ruler.getRules("list")):
        return None
    return marker if bool(marker["number"]) == is_ordered else None


def read_item(state: StateBlock, item: Token, after_marker: int, end: int) -> bool:
    """Reads the blocks of the item on the state's line. Gives whether no blank line parts them."""
    start, column = state.line, state.sCount[state.line]
    text_start = state.skipSpaces(after_marker)
    typed = " " * column + state.src[content_start(state, start) : text_start]
    width = len(typed.expandtabs(INDENT)) + (text_start == after_marker)
    usual = min(state.blkIndent + mkdocs_state(state).slack, column) + INDENT
    indent = max(min(width, usual), column + 1)
    item.meta["slack"] = max(usual - indent, 0)

    outer = state.tShift[start], column, state.blkIndent, state.listIndent, state.tight
    state.tShift[start], state.sCount[start] = text_start - state.bMarks[start], indent
    state.blkIndent, state.listIndent, state.tight = indent, state.blkIndent, True
    state.md.block.tokenize(state, start, end)
    while _adopts_fence(state, end):
        state.tokens[-1].meta["slack"] = item.meta["slack"]
        if state.line < end:
            state.md.block.tokenize(state, state.line, end)
    is_tight = state.tight
    state.tShift[start], state.sCount[start], state.blkIndent, state.listIndent, state.tight = outer
    item.map = [start, state.line]
    return is_tight


def _adopts_fence(state: StateBlock, end: int) -> bool:
    """A fence right below an item's text belongs to the item, even if it is not indented."""
    start = state.line
    if start >= end or state.isEmpty(start - 1) or state.tokens[-1].type != "paragraph_close":
        return False
    indent, state.blkIndent = state.blkIndent, state.listIndent
    is_adopted = state.listIndent <= state.sCount[start] < indent and fence(state, start, end, False)
    state.blkIndent = indent
    return is_adopted


def tighten(state: StateBlock, first: int) -> None:
    """The paragraphs of the item whose token is at `first` get no tags."""
    level = state.tokens[first].level + 1
    for token in state.tokens[first:]:
        if token.level == level and token.tag == "p":
            token.hidden = True
