"""Dataview's `key:: value`, `[key:: value]` and `(key:: value)`.

The rule runs on finished inline tokens. So links, code and maths keep their brackets, comments and hidden HTML are
gone, and all else in a text is read as it would be without fields.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from markdown_it.token import Token

from site_builder.markdown.tokens import new_token

MAY_HOLD_FIELD = re.compile(":(?::|%%|<)")
"""In typed text, where something hidden may part the colons."""
LONGEST_LINE = 32_768
"""Dataview's own limit."""
LONGEST_KEY = 200

# What stands for a token that is not text. A source holds neither character.
_OPAQUE, _EMPHASIS = "\0", "\r"
_CODE_TAGS = ("code", "pre", "kbd", "samp", "tt")
_LINE = re.compile(r"^.*?::.*", re.MULTILINE)
_BRACKET = re.compile(r"[\[\]()]")
_OPENER = re.compile(rf"[\[(]([^\[\]()\0]{{1,{LONGEST_KEY}}}?)::")
_DECORATION = re.compile(r"\W*")
_IPV6_START = re.compile(
    r"(?<!\w)(?:[0-9a-f]{1,4}:[0-9a-f]{1,4}|f[c-f][0-9a-f]{2}|[0-9]{4})\Z|^[0-9]+\Z", re.IGNORECASE
)
_IPV6_END = re.compile(r"[0-9a-f]{0,4}(?![\w-])", re.IGNORECASE)
_SCOPED_NAME = re.compile(r"\w*::", re.ASCII)
_IDENTIFIER_PART = re.compile(r"\w", re.ASCII)
_NO_NAME_START = re.compile(r'[0-9"\0]|[^\0-\x7f]')


class FoundField(NamedTuple):
    """Its positions are those of a `Prose`."""

    name: str
    start: int
    separator: int
    value_end: int
    bracket: str
    """The opening one. Empty for a field that is shown as typed."""


class Prose:
    """Tokens as one text, in which each that is not prose takes one character."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        parts = list(_stand_ins(tokens))
        self.text = "".join(parts)
        self._starts = [0, *accumulate(map(len, parts))]

    def cut(self, start: int, end: int) -> list[Token]:
        tokens = []
        index = bisect_right(self._starts, start) - 1
        while start < end and (first := self._starts[index]) < end:
            token = self.tokens[index]
            index += 1
            if first < start or end < self._starts[index]:
                token = new_token("text", "", 0, content=token.content[max(start - first, 0) : end - first])
            tokens.append(token)
        return tokens

    def sides(self, field: FoundField) -> tuple[list[Token], list[Token]]:
        """The key and the value. The emphasis of `**key::** value` ends in the key."""
        key, start = self._trimmed(field.start + bool(field.bracket), field.separator), field.separator + 2
        while self.text.startswith(_EMPHASIS, start) and (mark := self.cut(start, start + 1))[0].nesting < 0:
            key += mark
            start += 1
        return key, self._trimmed(start, field.value_end)

    def _trimmed(self, start: int, end: int) -> list[Token]:
        text = self.text[start:end].replace(_EMPHASIS, _OPAQUE)
        return self.cut(end - len(text.lstrip()), start + len(text.rstrip()))

    def fields(self, *, whole_lines: bool) -> Iterator[FoundField]:
        for line in _LINE.finditer(self.text):
            if line.end() - line.start() > LONGEST_LINE:
                continue
            found = list(_bracketed(self.text, *line.span()))
            if whole_lines and not any(field.bracket for field in found):
                whole = _whole_line(self.text, *line.span())
                if whole and not (found and found[0].separator == whole.separator):
                    yield whole
            yield from found


def _stand_ins(tokens: Sequence[Token]) -> Iterator[str]:
    in_code = 0
    for token in tokens:
        if token.type == "html_tag" and token.tag in _CODE_TAGS:
            in_code = max(in_code + (-1 if token.content.startswith("</") else 1), 0)
        if token.type in ("softbreak", "hardbreak"):
            yield "\n"
        elif token.nesting:
            yield _EMPHASIS
        elif in_code:
            yield _OPAQUE
        elif token.type == "text":
            # In a block of HTML, an entity can have made one.
            yield token.content.replace(_EMPHASIS, " ")
        elif token.type == "text_special" and len(token.content) == 1 and token.content not in "[]():\r\n":
            yield token.content
        else:
            yield _OPAQUE


def _bracketed(text: str, position: int, end: int) -> Iterator[FoundField]:
    """As in Dataview, a value ends at the bracket that pairs with the first, and holds no further field."""
    closers = _closers(text, position, end)
    while closers and (opener := _OPENER.search(text, position, end)):
        start, position = opener.span()
        name = opener[1].replace(_EMPHASIS, "").strip()
        if name and start in closers:
            value_end = closers[start]
            is_prose = _is_prose(text[start - 1 : start], text[start], opener[1], text[position:value_end])
            yield FoundField(name, start, position - 2, value_end, "" if is_prose else text[start])
            position = value_end


def _closers(text: str, start: int, end: int) -> dict[int, int]:
    closers = {}
    squares: list[int] = []
    rounds: list[int] = []
    for bracket in _BRACKET.finditer(text, start, end):
        opened = squares if bracket[0] in "[]" else rounds
        if bracket[0] in "[(":
            opened.append(bracket.start())
        elif opened:
            closers[opened.pop()] = bracket.start()
    return closers


def _is_prose(before: str, bracket: str, key: str, value: str) -> bool:
    """Dataview takes `(std::vector)`, `a[i::2]` and `[fe80::1]` for fields. So do queries, but a page shows them."""
    value = value.replace(_EMPHASIS, "")
    if _IPV6_START.search(key) and _IPV6_END.match(value) and (":" in key or not value[:1].isspace()):
        return True
    if value[:1].isspace():
        return False
    if _IDENTIFIER_PART.match(before) or value.startswith(":") or _SCOPED_NAME.match(value):
        return True
    return bracket == "(" and (key[-1] == " " or not _NO_NAME_START.match(value))


def _whole_line(text: str, start: int, end: int) -> FoundField | None:
    separator = text.index("::", start)
    key = text[start:separator].replace(_EMPHASIS, "").strip()
    if len(key) > LONGEST_KEY or _OPAQUE in key:
        return None
    # Dataview drops all before the first letter or digit, which would leave nothing of an emoji.
    name = (_DECORATION.sub("", key, count=1) or key).rstrip("*~ ")
    return FoundField(name, start, separator, end, "") if name and all(map(_may_be_in_key, name)) else None


def _may_be_in_key(character: str) -> bool:
    if character.isascii():
        return character.isalnum() or character in " \t_/-"
    category = unicodedata.category(character)
    return category[0] in "LNMZ" or category in ("So", "Sk", "Cf")
