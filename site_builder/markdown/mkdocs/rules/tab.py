"""`=== "Label"`. Tabs that follow each other make a set; `===!` starts a new one, and `===+` is the one selected."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from site_builder.markdown.mkdocs.rules.container import (
    REST_OF_HEADER,
    close_group,
    open_container,
    read_indented,
    reopened,
)
from site_builder.markdown.states import content_start

_HEADER = re.compile(rf'===(?P<flags>\+!?|!\+?)? ++"(?P<label>.*?)"{REST_OF_HEADER}')


def tab(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    header = _HEADER.fullmatch(state.src, content_start(state, start), state.eMarks[start])
    if not header or state.is_code_block(start):
        return False
    if not silent:
        flags = header["flags"] or ""
        tabs = tab_set(state, start, is_new="!" in flags)
        read_indented(state, open_container(state, "tab", start, header.span("label"), is_selected="+" in flags), end)
        close_group(state, tabs)
    return True


def tab_set(state: StateBlock, line: int, *, is_new: bool) -> Token:
    if not is_new and (tabs := reopened(state, "tabs")):
        return tabs
    tabs = state.push("tabs_open", "div", 1)
    tabs.map = [line, line]
    return tabs
