"""`/// note | Title` up to `///`: the newer spelling of admonitions, details, tabs and captions."""

import re

from markdown_it.rules_block import StateBlock

from site_builder.markdown.mkdocs.rules.container import close_container, close_group, open_container, read_blocks
from site_builder.markdown.mkdocs.rules.tab import tab_set
from site_builder.markdown.mkdocs.states import INDENT, line_text
from site_builder.markdown.states import content_start, source_of

_SLASHES = range(3, 9)
_HEADER = re.compile(r"(?P<slashes>/{3,8}+) *+(?P<name>[\w-]++) *+(?:\| *+(?P<title>.*))?")
_CLOSERS = {count: re.compile(rf"^[ \t>]*+/{{{count}}}[ \t]*$", re.MULTILINE) for count in _SLASHES}
_OPTION = re.compile(r"(type|open|new|select|attrs|markdown): *+((?:(?!%%|<!--).)*)")


def slash_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    header, source = _HEADER.fullmatch(state.src, content_start(state, start), state.eMarks[start]), source_of(state)
    closer = header and source.scanner.find(_CLOSERS[len(header["slashes"])], state.eMarks[start])
    if not header or not closer or state.is_code_block(start):
        return False
    last = source.line_at(closer.start()) - 1
    if last >= end or state.sCount[last] < state.blkIndent:
        return False
    if silent:
        return True
    name, options, first = header["name"].lower(), {}, start + 1
    while state.sCount[first] >= state.sCount[start] + INDENT and (
        option := _OPTION.fullmatch(line_text(state, first))
    ):
        options[option[1]] = option[2].strip().lower()
        first += 1
    title = header.span("title") if header["title"] else None
    tabs = tab_set(state, start, is_new=options.get("new") == "true") if name == "tab" else None
    if tabs:
        opening = open_container(state, "tab", start, title, is_selected=options.get("select") == "true")
    elif name.endswith("caption"):
        opening = open_container(state, "caption", start, None)
    else:
        kind = options.get("type", "") if name in ("admonition", "details") else name
        fold = ("+" if options.get("open") == "true" else "-") if name == "details" else ""
        default_title = "" if title else (kind or name).capitalize()
        opening = open_container(
            state, "note", start, title, classes=kind.split(), fold=fold, default_title=default_title
        )
    opening.meta["header"] = (header.start(), state.eMarks[first - 1])
    state.line = first
    read_blocks(state, last)
    # A comment may have run on past the closing line, or a line may have left the container around this one.
    is_closed = state.line == last
    state.line += is_closed
    close_container(state, opening, (state.eMarks[state.line - 1 - is_closed], state.eMarks[state.line - 1]))
    if tabs:
        close_group(state, tabs)
    return True
