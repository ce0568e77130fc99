"""Finds the links in a text that is not Markdown, such as a property's."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from site_builder.markdown.allow_list import url_kind
from site_builder.query.values import WebLink

_LINK = re.compile(
    r"""(?P<embed>!)?(?:
        \[\[(?P<wiki>[^\[\]|]*+)(?:\|(?P<alias>[^\[\]]*+))?\]\]
        |\[(?P<label>[^\[\]]*+)\]\((?:<(?P<bracketed>[^<>]*+)>|(?P<bare>(?:[^\s()]|\([^\s()]*+\))++))(?:\s+"[^"]*+")?\)
    )|(?P<url>\bhttps?://(?:[^\s<>()\[\]"，。；：！？（）]|\([^\s<>()]*+\))+(?<![.,;:!?']))""",
    re.VERBOSE | re.ASCII,
)


class TypedLink(NamedTuple):
    """A link within the vault, before it is resolved."""

    syntax: Literal["wiki", "markdown"]
    target: str
    fragment: str
    display: str
    is_embed: bool


def default_label(target: str, fragment: str) -> str:
    """What a wikilink shows if its author gave it no label."""
    return " > ".join(filter(None, map(str.strip, (target, *fragment.split("#")))))


def split_links(text: str) -> Iterator[str | TypedLink | WebLink]:
    position = 0
    for match in _LINK.finditer(text) if "[" in text or "://" in text else ():
        if link := _link(match):
            if match.start() > position:
                yield text[position : match.start()]
            yield link
            position = match.end()
    if position < len(text):
        yield text[position:]


def _link(match: re.Match[str]) -> TypedLink | WebLink | None:
    if match["url"]:
        return WebLink(match["url"])
    is_embed = bool(match["embed"])
    if match["wiki"] is not None:
        target, _, fragment = match["wiki"].removesuffix("\\").partition("#")
        return TypedLink("wiki", target.strip(), fragment.strip(), (match["alias"] or "").strip(), is_embed)
    address = match["bracketed"] or match["bare"] or ""
    if (kind := url_kind(address)) != "local":
        return WebLink(address, match["label"]) if kind == "outside" else None
    target, _, fragment = address.partition("#")
    # Without a label it would show its target, which a Markdown link never does.
    return TypedLink("markdown", unquote(target), unquote(fragment), match["label"] or " ", is_embed)
