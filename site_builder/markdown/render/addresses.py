"""What the address and the label of a link or an image say."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple
from urllib.parse import unquote

from markdown_it.common.normalize_url import normalizeLink

from site_builder.markdown.model import NOT_TYPED, Reference
from site_builder.markdown.source import trimmed_span, unmasked

_HASH = re.compile(r"(?<!&)\\?#")
_QUERY = re.compile(r"\?(?![^=]*\.md\Z)")
_SIZE = re.compile(r"\s*([0-9]{1,5})(?:\s*x\s*([0-9]{1,5}))?\s*")
_ENCODED = re.compile(
    r"https?://[a-z0-9-]{1,50}+(?:\.[a-z0-9-]{1,50}+){0,4}+(?:/(?:[\w;/?:@&=+$,.!~*'()#-]++|%[0-9A-Fa-f]{2})*+)?",
    re.ASCII,
)


def encoded_url(url: str) -> str:
    """Most need no encoding, which markdown-it finds out a character at a time."""
    return url if _ENCODED.fullmatch(url) else normalizeLink(url)


def local_reference(
    syntax: Literal["markdown", "html"], typed: str, start: int, line: int, unescape: Callable[[str], str]
) -> Reference:
    """`typed` is split before it is decoded, so `%23` is part of a name."""
    address, *fragment = _HASH.split(typed, maxsplit=1)
    target = _QUERY.split(address, maxsplit=1)[0]

    def decoded(text: str) -> str:
        return unquote(unescape(unmasked(text).strip())).replace("\0", "\ufffd")

    return Reference(syntax, decoded(target), decoded("".join(fragment)), line, trimmed_span(target, start))


class Caption(NamedTuple):
    alt: str
    width: int | None = None
    height: int | None = None

    def size_attributes(self) -> dict[str, str]:
        return {name: str(size) for name, size in (("width", self.width), ("height", self.height)) if size}


def caption(label: str) -> Caption:
    """Reads `alt`, `alt|100`, `100x145`."""
    alt, _, last = label.rpartition("|")
    size = _SIZE.fullmatch(last)
    return Caption(alt.strip(), int(size[1]), int(size[2]) if size[2] else None) if size else Caption(label.strip())


def implied_reference(label: str, line: int) -> Reference:
    target, _, fragment = label.partition("#")
    return Reference("wiki", target.strip(), fragment.strip(), line, NOT_TYPED, is_implied=True)
