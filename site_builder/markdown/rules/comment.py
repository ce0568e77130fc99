"""`%%…%%` and `<!-- … -->`. A comment leaves no token; `paragraph` sees to it that one is never cut in two."""

import re

from site_builder.markdown.scanner import COMMENT_OPENERS
from site_builder.markdown.states import InlineState

_SPACES = re.compile(r"[ \t]*")


def comment(state: InlineState) -> bool:
    start = position = state.pos
    if not state.src.startswith(COMMENT_OPENERS, start, state.posMax):
        return False
    while state.src.startswith(COMMENT_OPENERS, position, state.posMax):
        state.pos = state.excerpt.hide_comment(position, state.posMax)
        spaces = _SPACES.match(state.src, state.pos, state.posMax)
        position = spaces.end() if spaces else state.pos
    starts_line = start == 0 or state.src[start - 1] == "\n"
    if starts_line:
        # A line of comments alone leaves no empty line behind.
        state.pos = position + state.src.startswith("\n", position, state.posMax)
    return True
