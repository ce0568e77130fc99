"""`##Heading`, without the space. A single `#` before a word is Obsidian's tag, except on a note's first line."""

import re

from site_builder.markdown.rules import heading as spaced
from site_builder.markdown.states import BlockState, content_start, push_inline

_UNSPACED = re.compile(r"(#{1,6}+)([^\s#!][^#]*+)#*+[ \t]*")


def heading(state: BlockState, start: int, end: int, silent: bool) -> bool:
    if spaced.heading(state, start, end, silent):
        return True
    found = _UNSPACED.fullmatch(state.src, content_start(state, start), state.eMarks[start])
    if not found or (found[1] == "#" and (start or state.level)) or state.is_code_block(start):
        return False
    if not silent:
        state.line, tag = start + 1, f"h{len(found[1])}"
        state.push("heading_open", tag, 1).map = [start, state.line]
        push_inline(state, *found.span(2))
        state.push("heading_close", tag, -1)
    return True
