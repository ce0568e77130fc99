"""Fenced code: markdown-it's rule, but that a comment beside the language's name is not code."""

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from site_builder.markdown.source import Excerpt, unmasked
from site_builder.markdown.states import source_of


def fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not rules_block.fence(state, start, end, silent):
        return False
    if not silent:
        token = state.tokens[-1]
        info = Excerpt(source_of(state), token.info, state.eMarks[start])
        token.info = unmasked(info.masked(0, len(token.info)))
    return True
