"""Blocks of HTML. One ends with its element, and the `markdown` attribute makes an element's content Markdown."""

import re

from markdown_it.rules_block import StateBlock

from site_builder.hiding import LAX_TAG
from site_builder.markdown.mkdocs.elements import BLOCK_TAG, Element
from site_builder.markdown.mkdocs.states import FENCES, MkDocsBlockState, line_text, mkdocs_state
from site_builder.markdown.rules import html
from site_builder.markdown.rules.paragraph import Lines, paragraph
from site_builder.markdown.states import content_start, push_inline, source_of
from site_builder.snippet_syntax import DIRECTIVE

_VERBATIM = re.compile(r"<(?:script|style|pre|noscript|template)(?=[\s>])", re.IGNORECASE)
_TAGS_ALONE = re.compile(rf"(?:{LAX_TAG.pattern}[ \t]*+)++(?=\n)")
_SECOND_BLOCK = re.compile(r"\n[ \t>]*+(?:\n|```|~~~)")


def html_block(plain_state: StateBlock, start: int, end: int, silent: bool) -> bool:
    state, opened_at = mkdocs_state(plain_state), content_start(plain_state, start)
    if _VERBATIM.match(state.src, opened_at):
        return html.html_block(state, start, end, silent)
    around = state.elements.around(opened_at)
    raw = around if around and around.mode == "raw" else None
    is_block = BLOCK_TAG.match(state.src, opened_at) or (raw and not silent)
    if not is_block or not (tag := LAX_TAG.match(state.src, opened_at)) or state.is_code_block(start):
        return False
    if silent:
        return True
    elements = state.elements.starting(opened_at, state.eMarks[start])
    own = elements[0] if elements and elements[0].start == opened_at else None
    if not (any(each.mode != "raw" for each in elements) or (tag[1] and not raw)):
        _raw(state, start, _raw_end(state, start, end, raw or own))
    elif tags := _TAGS_ALONE.match(state.src, opened_at, state.eMarks[end - 1] + 1):
        if not (own and _span(state, own, start, end)):
            _raw(state, start, source_of(state).line_at(tags.end()))
    elif not html.TAG.match(state.src, opened_at):
        _raw(state, start, _raw_end(state, start, end, own))
    elif not (own and _span(state, own, start, end)):
        paragraph(state, start, end, False)
        state.tokens[-3].hidden = True
    state.elements.enter(opened_at, state.eMarks[state.line - 1])
    return True


def _raw(state: StateBlock, start: int, after: int) -> None:
    state.line = after
    html.read_html(state, state.push("html_block", "", 0), start)


def _raw_end(state: MkDocsBlockState, start: int, end: int, element: Element | None) -> int:
    """Where Markdown resumes: after the element, at a blank line, or at something that only Markdown can read."""
    if element and element.end:
        end = min(end, source_of(state).line_at(element.end))
    for line in range(start + 1, end):
        text = line_text(state, line)
        if not text or state.sCount[line] < state.blkIndent or text.startswith(FENCES) or DIRECTIVE.fullmatch(text):
            return line
        opened_at = content_start(state, line)
        if _VERBATIM.match(text):
            return line
        if BLOCK_TAG.match(text) and any(
            e.mode != "raw" for e in state.elements.starting(opened_at, state.eMarks[line])
        ):
            return line
    return end


def _span(state: StateBlock, element: Element, start: int, end: int) -> bool:
    """Reads an element whose content is one run of text, tags and all."""
    source = source_of(state)
    if element.mode != "span" or not element.end or not html.TAG.match(state.src, element.start):
        return False
    second, last = source.scanner.find(_SECOND_BLOCK, element.start), source.line_at(element.end) - 1
    if last >= end or (second and second.start() < element.end):
        return False
    last = Lines(state).take(last)
    state.line = last + 1
    opening = state.push("paragraph_open", "p", 1)
    opening.map, opening.hidden = [start, state.line], True
    push_inline(state, element.start, state.eMarks[last])
    state.push("paragraph_close", "p", -1)
    return True
