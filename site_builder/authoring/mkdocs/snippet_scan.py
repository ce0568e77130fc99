"""Finds the files that a text names as snippets. It parses no Markdown, since a marker counts inside a fence too."""

import re
from collections.abc import Iterator

_MARKER = re.compile(r"""-++8<-++(?:[ \t]++(?P<quote>["'])(?P<name>.+)(?P=quote))?""")
_PART = re.compile(r":(?:[-0-9:,]*|[A-Za-z][\w-]*)\Z")
_LONGEST_LINE = 1000


def snippet_names(text: str) -> Iterator[tuple[str, int]]:
    """Each name without its section or line ranges, and its line, counting from 0."""
    if "8<-" not in text:
        return
    in_block = False
    for number, line in enumerate(map(str.strip, text.split("\n"))):
        marker = _MARKER.fullmatch(line)
        if marker and not marker["name"]:
            in_block = not in_block
            continue
        name = marker["name"].strip() if marker else line if in_block else ""
        # A semicolon turns a snippet off.
        if name and not name.startswith(";") and len(name) <= _LONGEST_LINE:
            yield _PART.sub("", name).strip(), number
