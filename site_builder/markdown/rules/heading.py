"""`# Heading`: markdown-it's rule, and where its text was typed."""

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from site_builder.markdown.source import Excerpt
from site_builder.markdown.states import content_start, source_of


def heading(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not rules_block.heading(state, start, end, silent):
        return False
    if not silent:
        opening, inline = state.tokens[-3:-1]
        typed_at = state.src.index(inline.content, content_start(state, start) + len(opening.markup))
        excerpt = Excerpt(source_of(state), inline.content, typed_at + len(inline.content))
        inline.meta = {"excerpt": excerpt, "in_table": False}
    return True
