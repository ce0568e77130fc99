"""`*[HTML]: Hyper Text Markup Language`."""

import re

from markdown_it.rules_block import StateBlock

from site_builder.markdown.source import Excerpt, unmasked
from site_builder.markdown.states import content_start, source_of

_DEFINITION = re.compile(r"\*\[(?P<term>(?:(?!%%|<!--)[^\]\\]){1,100}+)\] ?:(?P<title>.*)")


def abbreviation(state: StateBlock, start: int, _end: int, silent: bool) -> bool:
    found = _DEFINITION.fullmatch(state.src, content_start(state, start), state.eMarks[start])
    if not found or state.is_code_block(start):
        return False
    if not silent:
        title = Excerpt(source_of(state), found["title"], found.end()).masked(0, len(found["title"]))
        state.line = start + 1
        token = state.push("abbreviation", "", 0)
        token.map, token.content = [start, state.line], unmasked(title).strip()
        token.meta = {"term": found["term"].strip(), "start": found.start()}
    return True
