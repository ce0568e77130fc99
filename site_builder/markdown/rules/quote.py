"""`> quote`: markdown-it's rule, with a bound on how far it reads ahead."""

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from site_builder.markdown.states import content_start

# The rule reads past every line that lacks its `>`, though the quote may end at the first. Lines that alternate
# would each be read by all the quotes above them.
_MOST_RESUMPTIONS = 20


def quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if not _is_quoted(state, start):
        return False
    return rules_block.blockquote(state, start, end if silent else _furthest(state, start, end), silent)


def _is_quoted(state: StateBlock, line: int) -> bool:
    return state.src.startswith(">", content_start(state, line))


def _furthest(state: StateBlock, start: int, end: int) -> int:
    resumptions = 0
    for line in range(start + 1, end):
        if state.isEmpty(line):
            break
        resumptions += _is_quoted(state, line) and not _is_quoted(state, line - 1)
        if resumptions > _MOST_RESUMPTIONS:
            return line
    return end
