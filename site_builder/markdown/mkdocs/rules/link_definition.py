"""`[name]: destination`, which in MkDocs may follow a line of text."""

import re

from markdown_it.rules_block import StateBlock

from site_builder.markdown.rules.definition import definition
from site_builder.markdown.states import content_start

_ON_ONE_LINE = re.compile(r"""\[[^\[\]^][^\[\]]*+\]: *+\S++ *+(?:["'(].*["')] *+)?""")


def link_definition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if silent:
        return bool(_ON_ONE_LINE.fullmatch(state.src, content_start(state, start), state.eMarks[start]))
    return definition(state, start, end, silent)
