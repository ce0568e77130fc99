"""`# Heading`."""

import re

from site_builder.markdown.states import BlockState

_MARKS = re.compile(r"#{1,6}(?![^ \t])")


def heading(state: BlockState, start: int, _end: int, silent: bool) -> bool:
    marks = _MARKS.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])
    if not marks or state.is_code_block(start):
        return False
    if not silent:
        text = state.src[marks.end() : state.eMarks[start]].rstrip(" \t")
        if (unclosed := text.rstrip("#")).endswith((" ", "\t")):
            text = unclosed.rstrip(" \t")
        state.push_line("heading_open", "heading_close", f"h{len(marks[0])}", start, text, marks.end() + len(text))
    return True
