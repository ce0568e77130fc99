"""Makes comments of an author's hidden elements: their tokens go, so nothing in them is written, linked or tagged."""

from bisect import bisect_left
from collections.abc import Sequence

from markdown_it.token import Token

from site_builder.markdown.mkdocs.attributes import hide_their_element
from site_builder.markdown.render.hidden_spans import hidden_spans
from site_builder.markdown.source import Source, Span
from site_builder.markdown.tokens import new_token


def without_hidden(tokens: list[Token], source: Source) -> list[Token]:
    if source.options.mkdocs:
        tokens = _without_hidden_blocks(tokens, source)
    if "<" not in source.text or not (spans := hidden_spans(tokens, source)):
        return tokens
    source.comments += spans
    return _Pruner(tokens, spans, source).blocks()


def _without_hidden_blocks(tokens: list[Token], source: Source) -> list[Token]:
    """An attribute list can hide a block too."""
    kept, depth = [], 0
    for token in tokens:
        if depth:
            depth += token.nesting
        elif token.map and hide_their_element(token.meta.get("attributes", {})):
            source.comments.append((source.line_start(token.map[0]), source.line_end(token.map[1] - 1)))
            depth = token.nesting
        else:
            kept.append(token)
    return kept


class _Pruner:
    def __init__(self, tokens: list[Token], spans: list[Span], source: Source) -> None:
        self._tokens, self._spans, self._source = tokens, spans, source
        footnotes = [token for token in tokens if token.type == "footnote_open"]
        shown = {token.meta["name"] for token in footnotes if not self._starts_hidden(token)}
        self._hidden_footnotes = {token.meta["name"] for token in footnotes} - shown

    def blocks(self) -> list[Token]:
        kept: list[Token] = []
        for token in self._tokens:
            if token.nesting > 0:
                kept.append(token)
            elif token.nesting == 0:
                if self._prune(token):
                    kept.append(token)
            # Rows and cells know no lines. One is empty here only if its text was hidden.
            elif kept[-1].nesting > 0 and (kept[-1].map is None or self._starts_hidden(kept[-1])):
                if kept.pop().type == "callout_title_open":
                    del kept[-1].meta["callout"]
            else:
                kept.append(token)
        return kept

    def _prune(self, block: Token) -> bool:
        """Whether the block stays."""
        if block.type == "inline":
            is_hidden = self._is_inside(block.meta["excerpt"].offset(0))
            block.children = self._inline(block.children or (), is_hidden=is_hidden)
            return not is_hidden or bool(block.children)
        if block.type == "plain_cells":
            return not self._is_inside(block.meta["start"])
        if block.type == "html_block":
            block.children = self._inline(block.children or (), is_hidden=self._starts_hidden(block))
            return any(token.type != "text" or token.content.strip() for token in block.children)
        return not self._starts_hidden(block)

    def _inline(self, tokens: Sequence[Token], *, is_hidden: bool) -> list[Token]:
        """Text does not know where it was typed, but only a tag can start or end hiding, and a tag does know."""
        kept: list[Token] = []
        for token in tokens:
            if "span" in token.meta:
                start, end = token.meta["span"]
                if not self._is_inside(start + 1):
                    kept.append(self._shown(token))
                is_hidden = self._is_inside(end)
            elif token.nesting < 0 and is_hidden and kept and kept[-1].nesting > 0:
                kept.pop()
            # Emphasis may reach out of the hidden text, and has to stay paired.
            elif token.nesting or not is_hidden:
                kept.append(token)
        return kept

    def _shown(self, token: Token) -> Token:
        if token.type == "footnote_mark" and token.content in self._hidden_footnotes:
            return new_token("text", "", 0, content=f"[^{token.content}]")
        if token.children:
            token.children = self._inline(token.children, is_hidden=False)
        return token

    def _starts_hidden(self, block: Token) -> bool:
        return block.map is not None and self._is_inside(self._source.line_start(block.map[0]))

    def _is_inside(self, offset: int) -> bool:
        """Whether there is hidden text on both sides of it."""
        index = bisect_left(self._spans, offset, key=lambda span: span[0]) - 1
        return index >= 0 and offset < self._spans[index][1]
