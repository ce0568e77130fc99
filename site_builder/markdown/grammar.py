"""The rules, put together: blocks first, then the text within each."""

import re
from collections.abc import Mapping
from functools import cache
from typing import cast

from markdown_it import MarkdownIt, rules_inline
from markdown_it.parser_block import ParserBlock
from markdown_it.parser_inline import ParserInline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from site_builder.markdown.block_rules import RULES, BlockRules, Rule
from site_builder.markdown.rules.bare_url import angled_url, bare_address, bare_url
from site_builder.markdown.rules.block_id import block_id
from site_builder.markdown.rules.card_date import card_date
from site_builder.markdown.rules.code_span import code_span
from site_builder.markdown.rules.comment import comment
from site_builder.markdown.rules.footnote import footnote_mark, inline_footnote
from site_builder.markdown.rules.highlight import highlight, pair_highlights
from site_builder.markdown.rules.html import html_inline
from site_builder.markdown.rules.link import link
from site_builder.markdown.rules.maths import maths
from site_builder.markdown.rules.tag import tag
from site_builder.markdown.rules.task import task
from site_builder.markdown.rules.wikilink import wikilink
from site_builder.markdown.source import Source, TooDeep
from site_builder.markdown.states import (
    SYNTAX_START,
    BlockState,
    InlineRule,
    InlineState,
    Run,
    content_start,
    source_of,
)

InlineRules = Mapping[str, tuple[InlineRule, ...]]

INLINE_RULES: InlineRules = {
    "\n": (lambda state: rules_inline.newline(state, False),),
    "\\": (lambda state: rules_inline.escape(state, False),),
    "`": (code_span,),
    "&": (lambda state: rules_inline.entity(state, False),),
    "*": (lambda state: rules_inline.emphasis.tokenize(state, False),),
    "_": (lambda state: rules_inline.emphasis.tokenize(state, False),),
    "~": (lambda state: rules_inline.strikethrough.tokenize(state, False),),
    "=": (highlight,),
    "%": (comment,),
    "$": (maths,),
    "#": (tag,),
    "@": (card_date, bare_address),
    "<": (comment, angled_url, html_inline),
    "[": (wikilink, footnote_mark, link),
    "!": (wikilink, link),
    "^": (inline_footnote, block_id),
    "h": (bare_url,),
    "w": (bare_url,),
}


class _Inlines(ParserInline):
    """Takes plain text in one step, and tries only the rules for the character that follows."""

    def __init__(self, rules: InlineRules, syntax_start: re.Pattern[str]) -> None:
        super().__init__()
        self._rules, self._syntax_start = rules, syntax_start
        self.ruler2.after("emphasis", "highlight", pair_highlights)

    def tokenize(self, plain_state: StateInline) -> None:
        state = cast(InlineState, plain_state)
        text, end, rules, search = state.src, state.posMax, self._rules, self._syntax_start.search
        while match := search(text, state.pos, end):
            if (start := match.start()) > state.pos:
                state.append_pending(text[state.pos : start])
                state.pos = start
            for rule in rules[match[0]]:
                if rule(state):
                    break
            else:
                state.append_pending(match[0])
                state.pos += 1
        state.append_pending(text[state.pos : end])
        if state.pending:
            state.pushPending()


class Blocks(ParserBlock):
    """Refuses what is nested too deeply, which markdown-it would drop, and notes each container's indentation."""

    def tokenize(self, state: StateBlock, startLine: int, endLine: int) -> None:
        depth = state.env["depth"]
        if depth > source_of(state).options.nesting:
            raise TooDeep(startLine + 1)
        if depth and state.tokens[-1].nesting > 0:
            state.tokens[-1].meta.update(indent=state.blkIndent, content_start=content_start(state, startLine))
        state.env["depth"] = depth + 1
        try:
            super().tokenize(state, startLine, endLine)
        except RecursionError:
            raise TooDeep(startLine + 1) from None
        state.env["depth"] = depth


class Grammar(MarkdownIt):
    block_state: type[BlockState] = BlockState
    inline_state: type[InlineState] = InlineState

    def __init__(
        self, blocks: Blocks, block_rules: Mapping[str, Rule], inline_rules: InlineRules, syntax_start: re.Pattern[str]
    ) -> None:
        super().__init__("commonmark", {"maxNesting": 1 << 30, "inline_definitions": True})
        self.block = blocks
        self.block.ruler = BlockRules(block_rules)
        self.inline = _Inlines(inline_rules, syntax_start)
        self._syntax_start = syntax_start

    def validateLink(self, url: str) -> bool:
        """Any destination makes a link; whether it may be followed is decided when it is written."""
        return True

    def read_blocks(self, source: Source, **env: object) -> list[Token]:
        tokens: list[Token] = []
        state = self.block_state(source.text, self, {"source": source, "depth": 0, **env}, tokens)
        self.block.tokenize(state, 0, state.lineMax)
        return tokens

    def read_inlines(self, tokens: list[Token]) -> None:
        for index, token in enumerate(tokens):
            if token.type == "inline":
                token.children = self._children(token, tokens[index - 1].type, task(tokens, index))

    def _children(self, inline: Token, block: str, start: int) -> list[Token]:
        text, excerpt = inline.content, inline.meta["excerpt"]
        if start < len(text) and not self._syntax_start.search(text, start):
            excerpt.source.budget.spend(1)
            return [Token("text", "", 0, content=text[start:])]
        try:
            return self.inline_state(self, Run(excerpt, inline.meta["in_table"], block), start, len(text)).parse()
        except RecursionError:
            raise TooDeep(excerpt.source.line_at(excerpt.offset(0))) from None


@cache
def _grammar() -> Grammar:
    return Grammar(Blocks(), RULES, INLINE_RULES, SYNTAX_START)


def tokenize(source: Source) -> list[Token]:
    tokens = _grammar().read_blocks(source)
    _grammar().read_inlines(tokens)
    return tokens
