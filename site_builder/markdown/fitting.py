"""Fits one note's finished Markdown into another's, which depends on the blocks that it is made of."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_FENCE_AT_MARGIN = re.compile(r"^ {0,3}(?:```|~~~)", re.MULTILINE)
"""One in a quote or deeper in a list ends with that."""
_BLOCK_MARK = re.compile(r"\A(?:(\d{1,9})(?=[.)](?:\s|\Z))|(?=(?:#{1,6}|[-+])(?:\s|\Z)|>))")


def closed(markdown: str) -> str:
    """A fence may run to the end of its file, but must not swallow what follows the file's text elsewhere."""
    if "```" not in markdown and "~~~" not in markdown:
        return markdown
    if not _FENCE_AT_MARGIN.search(markdown):
        return markdown
    ended = markdown.removesuffix("\n") + "\n"
    last = _blocks().parse(f"{ended}\nmore")[-1]
    return f"{ended}{last.markup}\n" if last.type == "fence" else markdown


def is_paragraph(markdown: str) -> bool:
    return [token.type for token in _blocks().parse(markdown)] == ["paragraph_open", "inline", "paragraph_close"]


def one_line(markdown: str) -> str:
    """For a table cell, a heading or a label, where the marks of a block would be read as text."""
    lines = (line.strip() for text in _texts(_blocks().parse(markdown)) for line in text.split("\n"))
    return without_bars(" ".join(filter(None, lines)))


def without_bars(markdown: str) -> str:
    """For a table cell, which a bare `|` would end."""
    return re.sub(r"(?<!\\)\|", r"\\|", markdown)


def as_prose(text: str) -> str:
    """For the start of a line, where `1. Intro` would open a list."""
    return _BLOCK_MARK.sub(r"\1\\", text)


@cache
def _blocks() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # A build that composes nothing does without.

    # "normalize" would replace the NULs around neutral links.
    return MarkdownIt("commonmark").enable("table").disable(["normalize", "inline"])


def _texts(tokens: list["Token"]) -> Iterator[str]:
    for token in tokens:
        if token.type == "list_item_open":
            yield token.info + token.markup
        elif token.type in ("fence", "code_block") and token.content.strip():
            ticks = "`" * (1 + max(map(len, re.findall("`+", token.content)), default=0))
            yield f"{ticks} {token.content} {ticks}"
        else:
            yield token.content
