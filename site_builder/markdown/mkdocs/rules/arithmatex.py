r"""`\(x\)`, and `\[x\]` or `\begin{align}…\end{align}` as a block."""

import re

from markdown_it.rules_block import StateBlock

from site_builder.markdown.rules.maths import without_comments
from site_builder.markdown.source import Excerpt
from site_builder.markdown.states import InlineState, content_start, source_of

_INLINE_END = re.compile(r"(?<!\\)\\\)")
_OPENER = re.compile(r"\\\[|\\begin\{([A-Za-z]{1,40}\*?)\}")
_BLANK_LINE = re.compile(r"\n[ \t>]*+(?:\n|\Z)")


def inline(state: InlineState) -> bool:
    start = state.pos + 2
    closer = state.src.startswith("\\(", state.pos) and state.excerpt.scanner.find(_INLINE_END, start)
    if not closer or closer.end() > state.posMax or closer.start() == start:
        return False
    state.emit("maths", closer.end(), without_comments(state.excerpt, start, closer.start()), display=False)
    return True


def block(state: StateBlock, start: int, end: int, _silent: bool) -> bool:
    """It is a whole paragraph, so `\\[1\\] Smith` stays text."""
    source, opened_at = source_of(state), content_start(state, start)
    opener = _OPENER.match(state.src, opened_at)
    blank = opener and source.scanner.find(_BLANK_LINE, opened_at)
    if not opener or not blank or state.is_code_block(start):
        return False
    after = min(source.line_at(blank.start()), end)
    closer = f"\\end{{{opener[1]}}}" if opener[1] else "\\]"
    if not state.src[content_start(state, after - 1) : state.eMarks[after - 1]].rstrip().endswith(closer):
        return False
    text = "\n".join(state.src[content_start(state, line) : state.eMarks[line]] for line in range(start, after))
    excerpt, width = Excerpt(source, text, state.eMarks[after - 1]), 0 if opener[1] else len(closer)
    state.line = after
    token = state.push("maths_block", "", 0)
    token.map, token.content = [start, state.line], without_comments(excerpt, width, len(text.rstrip()) - width)
    return True
