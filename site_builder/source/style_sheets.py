"""The files that a style sheet refers to."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from site_builder.source.theme_settings import vault_path

_OUTSIDE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")


class Reference(NamedTuple):
    url: str
    path: str
    """A vault path. Empty for a file on another site."""
    line: int


def references(sheet: str, css: str) -> Iterator[Reference]:
    """`sheet` is the style sheet's own vault path."""
    for url, line in _urls(css):
        if url and not url.startswith(("#", "data:")):
            path = "" if _OUTSIDE.match(url) else file_at(posixpath.join(posixpath.dirname(sheet), url))
            yield Reference(url, path, line)


def file_at(url: str) -> str:
    return vault_path(unquote(url.partition("#")[0].partition("?")[0]))


def _urls(css: str) -> Iterator[tuple[str, int]]:
    """Those of `url()` and `@import`, each with its line."""
    import tinycss2  # Most workspaces have no style sheet.

    ahead = [(tinycss2.parse_component_value_list(css, skip_comments=True), False)]
    while ahead:
        tokens, takes_string = ahead.pop()
        for token in tokens:
            if token.type == "url" or (token.type == "string" and takes_string):
                yield token.value.strip(), token.source_line
            elif token.type == "function":
                ahead.append((token.arguments, token.lower_name == "url"))
            elif token.type.endswith("block"):
                ahead.append((token.content, False))
            if token.type != "whitespace":
                takes_string = token.type == "at-keyword" and token.lower_value == "import"
