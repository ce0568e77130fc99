"""What the address and the label of a link or an image say."""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from site_builder.markdown.allow_list import SANDBOX
from site_builder.markdown.model import Reference
from site_builder.markdown.render.templates import attribute_text
from site_builder.markdown.source import trimmed_span, unmasked

_HASH = re.compile(r"(?<!&)\\?#")
_QUERY = re.compile(r"\?(?![^=]*\.md\Z)")
_SIZE = re.compile(r"\s*([0-9]{1,5})(?:\s*x\s*([0-9]{1,5}))?\s*")
_YOUTUBE = re.compile(
    r"https?://(?:(?:www\.|m\.)?youtube\.com/(?:watch\?(?:[^#]*&)?v=|shorts/|embed/|live/)|youtu\.be/)([\w-]+)",
    re.ASCII,
)
_TIME = re.compile(r"(?:([0-9]{1,3})h)?(?:([0-9]{1,4})m)?(?:([0-9]{1,6})s?)?")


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


def outside_embed(url: str, label: Caption, title: str) -> str:
    video = _YOUTUBE.match(url)
    if not video:
        attributes = {"src": url, "alt": label.alt, **label.size_attributes(), **({"title": title} if title else {})}
        return f'<img{attribute_text(attributes)} loading="lazy">'
    time = _TIME.fullmatch(parse_qs(urlsplit(url).query).get("t", [""])[0])
    hours, minutes, seconds = map(int, time.groups("0")) if time else (0, 0, 0)
    start = hours * 3600 + minutes * 60 + seconds
    attributes = {
        "class": "external-embed",
        "src": f"https://www.youtube.com/embed/{video[1]}" + (f"?start={start}" if start else ""),
        "title": label.alt or title or "YouTube",
        **label.size_attributes(),
        "sandbox": SANDBOX,
    }
    return f'<iframe{attribute_text(attributes)} loading="lazy" allowfullscreen=""></iframe>'
