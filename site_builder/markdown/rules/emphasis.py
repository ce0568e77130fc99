"""`*emphasis*` and `**strong**`: markdown-it's rule, but for marks that are sure to pair."""

import re

from markdown_it import rules_inline

from site_builder.markdown.budget import INLINE_TOKEN
from site_builder.markdown.states import SYNTAX_CHARACTERS, InlineState, may_hold_url
from site_builder.markdown.tokens import new_token

_AROUND_TEXT = re.compile(rf"(\*\*?+|__?+)([^{re.escape(SYNTAX_CHARACTERS)}]++)\1(?![*_])")
_ELEMENTS = {1: ("em_open", "em_close", "em"), 2: ("strong_open", "strong_close", "strong")}


def delimiters(state: InlineState) -> bool:
    return rules_inline.emphasis.tokenize(state, False)


def emphasis(state: InlineState) -> bool:
    """Marks around plain text pair with each other, unless the first may close something that is open."""
    start = state.pos
    found = _AROUND_TEXT.match(state.src, start, state.posMax)
    if not found:
        return delimiters(state)
    marks, text = found.groups()
    splits_words, end = marks[0] == "*", found.end()
    can_open, can_close, length = state.scanDelims(start, splits_words)
    if (
        not can_open
        or (can_close and state.delimiters)
        or not state.scanDelims(end - length, splits_words).can_close
        or may_hold_url(text)
    ):
        return delimiters(state)
    opening, closing, tag = _ELEMENTS[length]
    state.budget.spend((2 * length - 1) * INLINE_TOKEN)
    state.push(opening, tag, 1).markup = marks
    state.tokens += new_token("text", "", 0, content=text), new_token(closing, tag, -1, markup=marks)
    state.pos = end
    return True
