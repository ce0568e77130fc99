"""Where an author's hidden elements start and end. One may take in any number of blocks."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from site_builder.hiding import hides
from site_builder.markdown.allow_list import VOID_TAGS, is_foreign
from site_builder.markdown.source import Source, Span

_ENDED_BY = {
    "p": ("p", "div", "ul", "ol", "dl", "table", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6"),
    "li": ("li",),
    "dt": ("dt", "dd"),
    "dd": ("dt", "dd"),
    "tr": ("tr",),
    "td": ("td", "th", "tr"),
    "th": ("td", "th", "tr"),
    "option": ("option",),
}
"""HTML lets these go without an end tag: each ends where one of the others starts."""
_SCOPES = ("ul", "ol", "dl", "table")
_SPAN_PARAGRAPHS = ("div", "details", "center", "section", "aside", "article", "blockquote", "p", *_SCOPES)


class _Tag(NamedTuple):
    token: Token
    last_offset: int | None
    """Where its paragraph, heading or cell ends. None in a block of HTML."""

    @property
    def name(self) -> str:
        return self.token.tag

    @property
    def span(self) -> Span:
        span: Span = self.token.meta["span"]
        return span

    @property
    def closes(self) -> bool:
        return self.token.content.startswith("</")

    @property
    def is_empty(self) -> bool:
        """A browser ignores the slash of `<div/>`, but not that of SVG's `<g/>`."""
        is_void = self.name in VOID_TAGS or self.name in ("area", "base", "embed", "link", "meta", "param")
        return is_void or (self.token.content.endswith("/>") and is_foreign(self.name))


def hidden_spans(tokens: Sequence[Token], source: Source) -> list[Span]:
    """In order, and none within another."""
    tags = list(_tags(tokens))
    partners = _partners(tags)
    spans: list[Span] = []
    around: Counter[str] = Counter()
    for index, tag in enumerate(tags):
        start, end = tag.span
        if spans and start < spans[-1][1]:
            continue
        if tag.closes:
            around[tag.name] = max(around[tag.name] - 1, 0)
        elif not hides(tag.token.content):
            around[tag.name] += not tag.is_empty
        elif tag.is_empty:
            spans.append((start, end))
        elif index in partners:
            spans.append((start, tags[partners[index]].span[1]))
        else:
            spans.append((start, _end_of_unclosed(tags, index, around, source)))
    return spans


def _tags(blocks: Sequence[Token]) -> Iterator[_Tag]:
    for block in blocks:
        if block.children and "<" in block.content:
            end = block.meta["excerpt"].offset(len(block.content)) if block.type == "inline" else None
            yield from (_Tag(token, end) for token in _within(block))


def _within(parent: Token) -> Iterator[Token]:
    for token in parent.children or ():
        if token.type == "html_tag":
            yield token
        elif token.children:
            yield from _within(token)


def _partners(tags: Sequence[_Tag]) -> dict[int, int]:
    """For each start tag that has one, its end tag."""
    partners = {}
    opened: defaultdict[str, list[int]] = defaultdict(list)
    for index, tag in enumerate(tags):
        if tag.closes and opened[tag.name]:
            partners[opened[tag.name].pop()] = index
        elif not tag.closes and not tag.is_empty:
            opened[tag.name].append(index)
    return partners


def _end_of_unclosed(tags: Sequence[_Tag], index: int, around: Counter[str], source: Source) -> int:
    """It ends with the element around it. Without one, a `<span>` ends with its paragraph and a `<div>` never."""
    hidden = tags[index]
    is_inline = hidden.name not in _SPAN_PARAGRAPHS
    end = hidden.last_offset if is_inline and hidden.last_offset else len(source.text)
    inside: Counter[str] = Counter()
    while (index := index + 1) < len(tags) and (tag := tags[index]).span[0] < end:
        is_sibling = tag.name in _ENDED_BY.get(hidden.name, ()) and not any(inside[name] for name in _SCOPES)
        if (around[tag.name] and not inside[tag.name]) if tag.closes else is_sibling:
            end = tag.span[0]
            if hidden.name in _ENDED_BY:
                return end
            break
        inside[tag.name] = max(inside[tag.name] + (-1 if tag.closes else 1), 0)
    message = (
        f"this hidden <{hidden.name}> is never closed, so the text after it is left out too. "
        f"End it with </{hidden.name}>"
    )
    source.warn("unclosed_html", message, hidden.span[0])
    return end
