"""`[name]: destination "title"`: markdown-it's rule, and where the destination was typed."""

import re

from markdown_it import rules_block
from markdown_it.common.utils import unescapeAll
from markdown_it.helpers import parseLinkDestination
from markdown_it.rules_block import StateBlock

from site_builder.markdown.source import Destination, Excerpt, unmasked
from site_builder.markdown.states import content_start, source_of

_NAME = re.compile(r"\[(?:[^\]\\]|\\.)*+\]:\s*", re.DOTALL)


def definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not rules_block.reference(state, start, end, silent):
        return False
    source, token = source_of(state), state.tokens[-1]
    text = "\n".join(state.src[content_start(state, line) : state.eMarks[line]] for line in range(start, state.line))
    excerpt = Excerpt(source, text, state.eMarks[state.line - 1])
    masked = excerpt.masked(0, len(text))
    name = _NAME.match(text)
    first = name.end() if name else 0
    after = parseLinkDestination(text, first, len(text)).pos
    title = unmasked(masked[after:]).strip()[1:-1]
    if text.startswith("<", first):
        first, after = first + 1, after - 1
    destination = Destination(
        masked[first:after], excerpt.offset(first), unescapeAll(title).strip(), bool(source.inclusion)
    )
    source.definitions.setdefault(token.meta["id"], destination)
    token.meta["start"] = content_start(state, start)
    return True
