"""The end of a line within a paragraph. After two spaces it is a hard break."""

import re

from site_builder.markdown.states import InlineState

_BREAK = re.compile(r"\n[ \t]*+")


def line_break(state: InlineState) -> bool:
    is_hard = False
    if state.unread and state.unread[-1][-1] == " ":
        text = state.pending
        is_hard, state.pending = text.endswith("  "), text.rstrip(" ")
    state.push("hardbreak" if is_hard else "softbreak", "br", 0)
    found = _BREAK.match(state.src, state.pos, state.posMax)
    assert found
    state.pos = found.end()
    return True
