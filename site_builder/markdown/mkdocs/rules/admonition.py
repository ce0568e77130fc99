"""`!!! note "Title"`, and `???` or `???+` for one that folds."""

import re

from markdown_it.rules_block import StateBlock

from site_builder.markdown.mkdocs.rules.container import REST_OF_HEADER, open_container, read_indented
from site_builder.markdown.states import content_start

_HEADER = re.compile(
    rf'(?P<marker>!!!|\?\?\?\+?) *+(?P<classes>[\w-]++(?: ++[\w-]++)*+)?(?: *+"(?P<title>.*?)")?{REST_OF_HEADER}'
)
_FOLDS = {"!!!": "", "???": "-", "???+": "+"}


def admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    header = _HEADER.fullmatch(state.src, content_start(state, start), state.eMarks[start])
    if not header or not (header["classes"] or header["title"]) or state.is_code_block(start):
        return False
    if not silent:
        classes = (header["classes"] or "").lower().split()
        title = header.span("title") if header["title"] is not None else None
        default_title = "" if title else classes[0].capitalize()
        fold = _FOLDS[header["marker"]]
        opening = open_container(state, "note", start, title, classes=classes, fold=fold, default_title=default_title)
        read_indented(state, opening, end)
    return True
