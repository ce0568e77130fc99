"""`^name` at the end of a block, or on a line of its own after one."""

import re

from markdown_it.rules_block import StateBlock

from site_builder.markdown.scanner import COMMENT_OPENERS
from site_builder.markdown.states import InlineState, content_start

_MARKER = re.compile(r"\^([A-Za-z0-9-]+)\s*")


def is_marker_line(state: StateBlock, line: int) -> bool:
    return bool(_MARKER.fullmatch(state.src, content_start(state, line), state.eMarks[line]))


def block_id(state: InlineState) -> bool:
    text, start = state.src, state.pos
    if state.depth or (start and not text[start - 1].isspace() and not text.endswith(("]]", "%%", "-->"), 0, start)):
        return False
    marker = _MARKER.match(text, start)
    if not marker:
        return False
    position = marker.end()
    while text.startswith(COMMENT_OPENERS, position) and (end := state.excerpt.scanner.comment_end(position)):
        position = end
        while text[position : position + 1].isspace():
            position += 1
    if position < len(text):
        return False
    state.emit("block_id", marker.end(1), marker[1], starts_line=start == 0 or text[start - 1] == "\n")
    return True
