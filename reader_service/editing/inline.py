"""A paragraph or heading as nodes. Each is cut from the source, so together they are exactly what was typed."""

import re
from collections.abc import Sequence

from markdown_it.token import Token
from msgspec import Struct

from site_builder.markdown.source import MASK, Excerpt

_EMPHASIS = {"strong": "bold", "em": "italic", "s": "strike", "mark": "highlight"}
_LITERALS = {
    "wikilink": "reference",
    "wiki_embed": "reference",
    "image": "reference",
    "link": "reference",
    "url": "reference",
    "footnote_mark": "reference",
    "tag": "tag",
}


class Span(Struct):
    """Its source is `open`, the children and `close`. Without markers, it is source text that is shown in a style."""

    kind: str
    open: str
    close: str
    children: "list[Span | str]"


def inline_nodes(inline: Token, text: str, start: int, end: int) -> list[Span | str]:
    """Of `text[start:end]`, which the token was read from. Raises ValueError if the two cannot be lined up."""
    excerpt: Excerpt = inline.meta["excerpt"]
    comments = {first: last for first, last in excerpt.source.comments if start <= first < end}
    return _Cutter(text[start:end], start, comments).nodes(inline.children or [], end - start)


class _Cutter:
    """Text and emphasis tokens do not know where they were typed, so it follows the source along with them."""

    def __init__(self, text: str, base: int, comments: dict[int, int]) -> None:
        self._text, self._base = text, base
        self._comments = sorted((start - base, end - base) for start, end in comments.items())
        visible = list(text)
        for start, end in self._comments:
            visible[start:end] = MASK * (end - start)
        self._visible = "".join(visible)
        self._read_to = self._cut_to = 0

    def nodes(self, tokens: Sequence[Token], end: int) -> list[Span | str]:
        stack = [Span("", "", "", [])]
        for token in tokens:
            siblings = stack[-1].children
            if "span" in token.meta:
                self._placed(token, siblings)
            elif token.nesting and token.tag not in _EMPHASIS:
                self._pass(token.markup)
            elif token.nesting:
                marker = "==" if token.tag == "mark" else token.markup
                self._take(self._visible.index(marker, self._read_to), len(marker), siblings)
                if token.nesting > 0:
                    stack.append(Span(_EMPHASIS[token.tag], marker, marker, []))
                    siblings.append(stack[-1])
                else:
                    stack.pop()
            elif token.type == "code_inline":
                self._code(token.markup, siblings)
            else:
                self._pass(token.markup if token.type == "text_special" else token.content)
        self._take(end, 0, stack[0].children)
        return stack[0].children

    def _pass(self, content: str) -> None:
        for character in "".join(content.split()):
            self._read_to = self._visible.index(character, self._read_to) + 1

    def _take(self, start: int, length: int, nodes: list[Span | str]) -> str:
        """Gives this stretch, after adding the text and the comments before it to the nodes."""
        if start < self._cut_to:
            raise ValueError("The tokens overlap.")
        for first, last in self._comments:
            if self._cut_to <= first and last <= start:
                nodes += filter(None, [self._text[self._cut_to : first]])
                nodes.append(Span("comment", "", "", [self._text[first:last]]))
                self._cut_to = last
        nodes += filter(None, [self._text[self._cut_to : start]])
        self._read_to = self._cut_to = start + length
        return self._text[start : start + length]

    def _placed(self, token: Token, nodes: list[Span | str]) -> None:
        start, end = (offset - self._base for offset in token.meta["span"])
        if token.type == "link" and token.children:
            opening = self._take(start, 1, nodes)
            label_end = token.meta["label"][1] - self._base
            label = self.nodes(token.children, label_end)
            nodes.append(Span("link", opening, self._take(label_end, end - label_end, label), label))
        else:
            source = self._take(start, end - start, nodes)
            nodes.append(Span(_LITERALS.get(token.type, "syntax"), "", "", [source]))

    def _code(self, backticks: str, nodes: list[Span | str]) -> None:
        start = self._visible.index(backticks, self._read_to)
        closing = re.compile(f"(?<!`){backticks}(?!`)").search(self._text, start + len(backticks))
        if not closing:
            raise ValueError("The code is not closed.")
        source = self._take(start, closing.end() - start, nodes)
        nodes.append(Span("code", backticks, backticks, [source[len(backticks) : -len(backticks)]]))
