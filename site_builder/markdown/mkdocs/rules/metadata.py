"""`author: Ann` lines that open a note without frontmatter. MkDocs takes them for properties, and never shows them."""

import re

from markdown_it.rules_block import StateBlock

from site_builder.markdown.states import source_of

_PARAGRAPH = re.compile(r"(?:[A-Za-z0-9_-]++:(?: (?:(?!%%|<!--).)*+)?\n(?: {4}(?:(?!%%|<!--).)++\n)*+)++(?=[ \t]*\n|#)")


def metadata(state: StateBlock, start: int, _end: int, _silent: bool) -> bool:
    source = source_of(state)
    found = not start and not state.level and state.env.get("may_have_metadata") and _PARAGRAPH.match(state.src)
    if not found or ": " not in found[0].partition("\n")[0]:
        return False
    source.comments.append((0, found.end() - 1))
    state.line = found[0].count("\n")
    state.push("metadata", "", 0).map = [0, state.line]
    return True
