"""Plain text, made safe to stand in Markdown."""

import re

# An underscore inside a word and an ampersand that starts no entity are plain text already.
_MARKUP = re.compile(r"[\\\[\]<`*]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|~(?=~)|(?<!\S)#(?=#*$)")
_MAYBE_MARKUP = re.compile(r"[\\\[\]<`*_&~#]")
"""Many times quicker to look for."""


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text) if _MAYBE_MARKUP.search(text) else text


def link_text(text: str) -> str:
    """On one line, and safe inside a Markdown link."""
    return escaped(" ".join(text.split()))
