"""`: definition` below a paragraph, each line of which is a term."""

import re

from markdown_it.rules_block import StateBlock

from site_builder.markdown.mkdocs.rules.container import close_group, reopened
from site_builder.markdown.mkdocs.rules.lists import read_item, tighten
from site_builder.markdown.scanner import COMMENT_OPENERS
from site_builder.markdown.states import content_start, push_inline

_MARKER = re.compile(r":(?=[ \t]++\S)")


def definition_list(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    marker = _MARKER.match(state.src, content_start(state, start), state.eMarks[start])
    if not marker or state.is_code_block(start):
        return False
    if silent:
        return True
    terms = range(0)
    if state.tokens and state.tokens[-1].type == "paragraph_close":
        terms = range(*state.tokens[-3].map or (0, 0))
        paragraph = state.tokens[-2]
        del state.tokens[-3:]
    opening = reopened(state, "dl")
    if not opening and not terms:
        return False
    if not opening:
        opening = state.push("dl_open", "dl", 1)
        opening.map = [terms.start, start]
    # A comment may run over several lines, which then stay one term.
    is_one = bool(terms) and any(opener in paragraph.content for opener in COMMENT_OPENERS)
    for first, last in [(terms[0], terms[-1])] if is_one else zip(terms, terms, strict=True):
        state.push("dt_open", "dt", 1).map = [first, last + 1]
        push_inline(state, content_start(state, first), state.eMarks[last])
        state.push("dt_close", "dt", -1)
    index, state.line = len(state.tokens), start
    is_tight = read_item(state, state.push("dd_open", "dd", 1), marker.end(), end)
    state.push("dd_close", "dd", -1)
    if is_tight and not state.isEmpty(start - 1):
        tighten(state, index)
    close_group(state, opening)
    return True
