"""The text that a reader sees in a document's HTML, section by section, and in its properties.

Patterns are enough here, and far quicker than a parser: a stored body is well formed, as the sanitiser wrote it.
"""

import re
from collections.abc import Iterator
from html import unescape

from msgspec import Struct

from site_builder.snapshot.model import Document
from site_builder.snapshot.panel import searched_lines
from site_builder.snapshot.search.text import fold, tidy

_ATTRIBUTES = r"""[^>"]*+(?:"[^"]*+"[^>"]*+)*+"""
_HEADING = re.compile(rf"<(h[1-6])({_ATTRIBUTES})>.*?</\1>", re.DOTALL)
_ID = re.compile(r' id="([^"]*)"')
_UNSEEN = re.compile(
    r'<(?:annotation\b.*?</annotation>|sup class="footnote-ref".*?</sup>'
    r'|(span|p) class="(?:placeholder-label|unavailable)">.*?</\1>)',
    re.DOTALL,
)
_INLINE = "span|a|code|strong|em|b|i|u|s|del|ins|mark|kbd|sub|sup|small|abbr|font|wbr|mi|mn|mo|mrow"
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE})(?=[ >]){_ATTRIBUTES}>")
_TAG = re.compile(rf"<{_ATTRIBUTES}>")
_DIV = re.compile(rf"<(/?)div{_ATTRIBUTES}>")
_EMBED = '<div class="embed">'
_INDEXED_APART = ("title", "aliases", "tags", "summary")


class Passage(Struct, frozen=True, array_like=True):
    """A section's own text, or that of a note which is embedded in it."""

    anchor: str
    heading: str
    text: str
    folded_heading: str
    folded: str
    embedded: bool

    @classmethod
    def of(cls, anchor: str, heading: str, text: str, embedded: bool = False) -> "Passage":
        return cls(anchor, heading, text, "" if embedded else fold(tidy(heading)), fold(text), embedded)


def passages_of(document: Document, html: str) -> Iterator[Passage]:
    for anchor, heading, body in _sections(document, html):
        own, embeds = _without_embeds(body)
        text = _text(own)
        if text or heading:
            yield Passage.of(anchor, heading, text)
        for text in map(_text, embeds):
            yield Passage.of(anchor, heading, text, embedded=True)
    # The properties come last, so that a note found by its name shows its opening.
    lines = (line for line in searched_lines(document, _INDEXED_APART) if not _is_summary(line, document))
    if text := tidy(" · ".join(lines)):
        yield Passage.of("", "", text)


def _is_summary(line: str, document: Document) -> bool:
    """A `description` is the summary of a note that has no other."""
    return line.lower() == f"description: {document.summary}".lower()


def _sections(document: Document, html: str) -> Iterator[tuple[str, str, str]]:
    titles = {section.anchor: section.title for section in document.sections}
    anchor, title, start = "", "", 0
    for heading in _HEADING.finditer(html):
        if (found := _ID.search(heading[2])) and (name := unescape(found[1])) in titles:
            yield anchor, title, html[start : heading.start()]
            anchor, title, start = name, titles[name], heading.end()
    yield anchor, title, html[start:]


def _without_embeds(html: str) -> tuple[str, list[str]]:
    own, embeds, end = [], [], 0
    while (start := html.find(_EMBED, end)) >= 0:
        own.append(html[end:start])
        end = _end_of_div(html, start)
        embeds.append(html[start:end])
    return " ".join([*own, html[end:]]), embeds


def _end_of_div(html: str, start: int) -> int:
    depth = 0
    for tag in _DIV.finditer(html, start):
        depth += -1 if tag[1] else 1
        if not depth:
            return tag.end()
    return len(html)


def _text(html: str) -> str:
    return tidy(unescape(_TAG.sub(" ", _INLINE_TAG.sub("", _UNSEEN.sub(" ", html)))))
