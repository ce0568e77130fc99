"""Code in backticks: markdown-it's rule, but that a stray backtick cannot reach over a line that starts a comment."""

import re

from markdown_it import rules_inline

from site_builder.markdown.rules.query import expression_query
from site_builder.markdown.states import InlineState

_BACKTICKS = re.compile("`+")
_PLAIN = re.compile(r"`([^\s`=$][^`\n]*+)`(?!`)")
"""On one line, with no space to trim, and no query."""
_COMMENT_LINE = re.compile(r"\n(?:%%|<!--)")


def code_span(state: InlineState) -> bool:
    start = state.pos
    if (plain := _PLAIN.match(state.src, start)) and plain.end() <= state.posMax:
        token = state.push("code_inline", "code", 0)
        token.markup, token.content, state.pos = "`", plain[1], plain.end()
        return True
    if comment := state.excerpt.scanner.find(_COMMENT_LINE, start):
        rules_inline.backtick(state, True)
        end, state.pos = state.pos, start
        if end > comment.start() and (backticks := _BACKTICKS.match(state.src, start)):
            state.append_pending(backticks[0])
            state.pos = backticks.end()
            return True
    count = len(state.tokens)
    rules_inline.backtick(state, False)
    if len(state.tokens) > count and (token := state.tokens[-1]).content.lstrip().startswith(("=", "$=")):
        span = state.excerpt.span(start, state.pos)
        code = token.content.replace("\\|", "|") if state.run.in_table else token.content
        if query := expression_query(code, state.excerpt.source.line_at(span[0])):
            token.type, token.meta = "query", {"query": query, "span": span}
    return True
