"""Fenced and indented code, with the options on a fence's first line and the snippets within."""

import re

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from site_builder.markdown.mkdocs.attributes import attributes_of
from site_builder.markdown.mkdocs.snippets.code import with_snippets
from site_builder.markdown.mkdocs.states import mkdocs_state
from site_builder.markdown.rules import fence as commonmark
from site_builder.markdown.rules.diagram import without_remarks
from site_builder.markdown.source import Excerpt, Source
from site_builder.markdown.states import content_start, source_of
from site_builder.snippet_syntax import SCISSORS

_LANGUAGE = re.compile(r"\s*+\.?([\w#.+-]++)(?!=)")
_MOST_UNCLOSED = 20
"""Each is read to the end of its container. Any further one is code, as in CommonMark."""


def fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.is_code_block(start):
        return False
    # The closing line is indented like the opening one, however far that is.
    own = mkdocs_state(state)
    outer, own.slack = own.slack, max(state.sCount[start] - state.blkIndent, 0)
    is_fence = (silent or not _is_left_open(state, start, end)) and commonmark.fence(state, start, end, silent)
    own.slack = outer
    if is_fence and not silent and (token := state.tokens[-1]).type == "fence" and "query" not in token.meta:
        _read_options(token)
        _include(state, token, start, start + 2)
        if token.meta["language"].lower() == "mermaid" and "%%" in token.content:
            # Those of a snippet or of `{ .mermaid }` are still there.
            text = token.content.removesuffix("\n")
            token.content = without_remarks(Excerpt(Source(text, source_of(state).options), text, len(text))) + "\n"
            token.meta["is_rewritten"] = True
    return is_fence


def _is_left_open(state: StateBlock, start: int, end: int) -> bool:
    """Such a fence is text to MkDocs, and must not make code of the rest of the page."""
    own, line = mkdocs_state(state), state.line
    is_pasted_in_quote = start + 1 < end and state.sCount[start + 1] < 0
    if is_pasted_in_quote or own.unclosed_fences >= _MOST_UNCLOSED or not rules_block.fence(state, start, end, False):
        return False
    content = state.tokens.pop().content
    is_open, state.line = state.line - start - content.count("\n") < 2, line
    own.unclosed_fences += is_open
    return is_open


def indented_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not state.is_code_block(start):
        return False
    slack = mkdocs_state(state).slack
    state.blkIndent += slack
    mkdocs_state(state).slack = 0
    commonmark.indented_code(state, start, end, silent)
    mkdocs_state(state).slack = slack
    state.blkIndent -= slack
    state.tokens[-1].meta = {"language": "", "attributes": {}}
    _include(state, state.tokens[-1], start, start + 1)
    return True


def _read_options(token: Token) -> None:
    """Of `py title="a.py"`, `py { title="a.py" }` or `{ .py title="a.py" }`."""
    named = _LANGUAGE.match(token.info)
    words = token.info[named.end() if named else 0 :].strip()
    attributes = attributes_of(words[1:-1].removeprefix(":") if words[:1] + words[-1:] == "{}" else words)
    language = named[1] if named else ""
    if not named:
        language, _, attributes["class"] = attributes.get("class", "").partition(" ")
    token.meta = {"language": language, "attributes": attributes}


def _include(state: StateBlock, token: Token, start: int, first_line: int) -> None:
    token.meta["span"] = (content_start(state, start), state.eMarks[state.line - 1])
    if SCISSORS in token.content:
        token.content, is_incomplete = with_snippets(token.content, source_of(state), first_line, state.env["snippets"])
        token.meta |= {"is_rewritten": True, "is_incomplete": is_incomplete}
