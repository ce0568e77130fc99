"""Code in backticks: markdown-it's rule, but that a stray backtick cannot reach over a line that starts a comment."""

import re

from markdown_it import rules_inline

from site_builder.markdown.states import InlineState
from site_builder.query_syntax import inline_query

_BACKTICKS = re.compile("`+")
_COMMENT_LINE = re.compile(r"\n(?:%%|<!--)")


def code_span(state: InlineState) -> bool:
    start = state.pos
    if comment := state.excerpt.scanner.find(_COMMENT_LINE, start):
        rules_inline.backtick(state, True)
        end, state.pos = state.pos, start
        if end > comment.start() and (backticks := _BACKTICKS.match(state.src, start)):
            state.append_pending(backticks[0])
            state.pos = backticks.end()
            return True
    count = len(state.tokens)
    rules_inline.backtick(state, False)
    if len(state.tokens) > count and (label := inline_query((token := state.tokens[-1]).content)):
        token.type, token.meta = "query", {"query": label, "span": state.excerpt.span(start, state.pos)}
    return True
