"""Where each block-level element of an author's HTML ends, and whether its content is Markdown."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from site_builder.hiding import ATTRIBUTE, LAX_TAG
from site_builder.markdown.scanner import Scanner

Mode = Literal["raw", "block", "span"]

_OF_TEXT = "address|dd|dt|figcaption|h[1-6]|legend|li|p|summary|td|th"
_OF_BLOCKS = (
    "article|aside|blockquote|body|center|colgroup|details|div|dl|fieldset|figure|footer|form|header|hr|html|iframe|"
    "main|nav|object|ol|section|table|tbody|tfoot|thead|tr|ul|video"
)
BLOCK_TAG = re.compile(rf"</?(?:(?P<of_text>{_OF_TEXT})|{_OF_BLOCKS})(?=[\s/>])", re.IGNORECASE)
_SIGNIFICANT = re.compile(r"^[ \t>]*+(?P<fence>`{3,}+(?![^`\n]*`)|~{3,}+)|(?P<code>`+)|<", re.MULTILINE)


@dataclass(slots=True)
class Element:
    name: str
    mode: Mode
    start: int
    end: int | None = None
    """After its end tag, if it has one."""


class Elements:
    def __init__(self, text: str) -> None:
        self._text = text
        self._open: list[Element] = []

    def starting(self, start: int, end: int) -> list[Element]:
        first, after = (bisect_left(self._all, offset, key=lambda each: each.start) for offset in (start, end))
        return self._all[first:after]

    def enter(self, start: int, end: int) -> None:
        """The parser has read the tags between these offsets."""
        self._open += (element for element in self.starting(start, end) if element.end and element.end > end)

    def around(self, offset: int) -> Element | None:
        """The innermost that the parser has entered. Offsets may not go back."""
        while self._open and (self._open[-1].end or 0) <= offset:
            self._open.pop()
        return self._open[-1] if self._open else None

    @cached_property
    def _all(self) -> list[Element]:
        elements: list[Element] = []
        opened: list[Element] = []
        counts: Counter[str] = Counter()
        for tag in self._tags():
            name = tag[2].lower()
            if not tag[1]:
                elements.append(element := Element(name, _mode(tag), tag.start()))
                if name == "hr":
                    element.end = tag.end()
                else:
                    opened.append(element)
                    counts[name] += 1
            while tag[1] and counts[name]:
                element = opened.pop()
                counts[element.name] -= 1
                if element.name == name:
                    element.end = tag.end()
                    break
        return elements

    def _tags(self) -> Iterator[re.Match[str]]:
        text, scanner, position, fence = self._text, Scanner(self._text), 0, ""
        while found := _SIGNIFICANT.search(text, position):
            position = found.end()
            if found["fence"]:
                fence = ("" if found["fence"].startswith(fence) else fence) if fence else found["fence"]
            elif fence:
                continue
            elif found["code"]:
                position = scanner.code_end(*found.span()) or position
            elif text.startswith("<!--", found.start()):
                position = scanner.comment_end(found.start()) or position
            elif BLOCK_TAG.match(text, found.start()) and (tag := LAX_TAG.match(text, found.start())):
                position = tag.end()
                yield tag


def _mode(tag: re.Match[str]) -> Mode:
    for attribute in ATTRIBUTE.finditer(tag[0], 1 + len(tag[2])):
        if attribute[1].lower() == "markdown":
            value = attribute[2] or attribute[3] or attribute[4]
            if value == "0":
                break
            is_of_text = (name := BLOCK_TAG.match(tag[0])) and name["of_text"]
            return "span" if value == "span" or (is_of_text and value != "block") else "block"
    return "raw"
