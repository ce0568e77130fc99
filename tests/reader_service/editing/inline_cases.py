"""Tables of a text, the keys pressed in it, and the text after."""

import re
from html import unescape

from tests.site_builder.markdown.showing import html


def published(markdown):
    """The text that a reader sees."""
    return unescape(re.sub(r"<[^>]*>", "", html(markdown))).strip()


def misses(surface, cases):
    """The cases that end in another way, each with what it ends in."""
    found = []
    for before, keys, after in cases:
        surface.open(before)
        surface.press(*keys)
        if (marked := surface.marked) != after:
            found.append(f"{before!r} with {keys} gives {marked!r}, not {after!r}")
    return found
