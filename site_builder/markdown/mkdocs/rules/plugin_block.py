"""`::: name` and the options below it, which only a plugin such as mkdocstrings can fill in."""

import re

from markdown_it.rules_block import StateBlock

from site_builder.markdown.mkdocs.rules.container import indented_until
from site_builder.markdown.rules.paragraph import Lines
from site_builder.markdown.source import Excerpt
from site_builder.markdown.states import content_start, source_of

_HEADER = re.compile(r"::: ++\S")


def plugin_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    opened_at = content_start(state, start)
    if not _HEADER.match(state.src, opened_at, state.eMarks[start]) or state.is_code_block(start):
        return False
    if not silent:
        after, lines, line = indented_until(state, start + 1, end, state.sCount[start] + 1), Lines(state), start
        while line < after:
            line = lines.take(line) + 1
        state.line, closed_at = line, state.eMarks[line - 1]
        # Nothing of it is shown, but a comment that it leaves open is still an error.
        Excerpt(source_of(state), state.src[opened_at:closed_at], closed_at).masked(0, closed_at - opened_at)
        token = state.push("plugin_block", "", 0)
        token.map, token.meta = [start, line], {"span": (opened_at, closed_at)}
    return True
