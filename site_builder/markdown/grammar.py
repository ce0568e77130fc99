"""The rules, put together: blocks first, then the text within each."""

import re
from collections.abc import Mapping
from functools import cache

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
from site_builder.markdown.rules.emphasis import emphasis
from site_builder.markdown.rules.footnote import footnote_mark, inline_footnote
from site_builder.markdown.rules.highlight import highlight, pair_highlights
from site_builder.markdown.rules.html import html_inline
from site_builder.markdown.rules.line_break import line_break
from site_builder.markdown.rules.link import link
from site_builder.markdown.rules.maths import maths
from site_builder.markdown.rules.tag import tag
from site_builder.markdown.rules.task import task
from site_builder.markdown.rules.wikilink import wikilink
from site_builder.markdown.source import Source, TooDeep
from site_builder.markdown.states import (
    BlockState,
    InlineRule,
    InlineState,
    Run,
    may_hold_url,
    syntax_start,
)
from site_builder.markdown.tokens import new_token

InlineRules = Mapping[str, tuple[InlineRule, ...]]

INLINE_RULES: InlineRules = {
    "\n": (line_break,),
    "\\": (lambda state: rules_inline.escape(state, False),),
    "`": (code_span,),
    "&": (lambda state: rules_inline.entity(state, False),),
    "*": (emphasis,),
    "_": (emphasis,),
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

    def __init__(self, rules: InlineRules) -> None:
        super().__init__()
        self._rules = rules
        characters = "".join(start for start in rules if not start.isalpha())
        self._with_urls = syntax_start(characters).search
        self._without_urls = re.compile(f"[{re.escape(characters)}]").search
        self.ruler2.after("emphasis", "highlight", pair_highlights)

    def is_plain(self, text: str, start: int) -> bool:
        return not (self._without_urls(text, start) or (may_hold_url(text) and self._with_urls(text, start)))

    def tokenize(self, state: StateInline) -> None:
        assert isinstance(state, InlineState)
        text, position, end, rules, unread = state.src, state.pos, state.posMax, self._rules, state.unread
        search = self._with_urls if state.depth or may_hold_url(text) else self._without_urls
        while match := search(text, position, end):
            state.pos = start = match.start()
            if start > position:
                unread.append(text[position:start])
            for rule in rules[text[start]]:
                if rule(state):
                    position = state.pos
                    break
            else:
                unread.append(text[start])
                position = start + 1
        if position < end:
            unread.append(text[position:end])
        if unread:
            state.tokens.append(new_token("text", "", 0, content="".join(unread)))


class Blocks(ParserBlock):
    """Refuses what is nested too deeply, which markdown-it would drop, and notes each container's indentation."""

    def tokenize(self, state: StateBlock, startLine: int, endLine: int) -> None:
        env, starts, shifts, ends = state.env, state.bMarks, state.tShift, state.eMarks
        depth, line = env["depth"], startLine
        if depth > env["source"].options.nesting:
            raise TooDeep(line + 1)
        if depth and (container := state.tokens[-1]).nesting > 0:
            container.meta["indent"], container.meta["content_start"] = state.blkIndent, starts[line] + shifts[line]
        env["depth"] = depth + 1
        (read,) = self.ruler.getRules("")
        has_gap = False
        while line < endLine:
            while line < state.lineMax and starts[line] + shifts[line] >= ends[line]:
                line += 1
            state.line = line
            if line >= endLine or state.sCount[line] < state.blkIndent:
                break
            try:
                read(state, line, endLine, False)
            except RecursionError:
                raise TooDeep(startLine + 1) from None
            # A blank line after the last block leaves a list tight.
            state.tight, line = not has_gap, state.line
            if line < endLine and starts[line] + shifts[line] >= ends[line]:
                has_gap = True
                state.line = line = line + 1
            elif line < endLine and starts[line - 1] + shifts[line - 1] >= ends[line - 1]:
                has_gap = True
        env["depth"] = depth


class Grammar(MarkdownIt):
    block_state: type[BlockState] = BlockState
    inline_state: type[InlineState] = InlineState

    def __init__(self, blocks: Blocks, block_rules: Mapping[str, Rule], inline_rules: InlineRules) -> None:
        super().__init__("commonmark", {"maxNesting": 1 << 30, "inline_definitions": True})
        self.block = blocks
        self.block.ruler = BlockRules(block_rules)
        self.inline = inlines = _Inlines(inline_rules)
        self._is_plain = inlines.is_plain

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
                start = task(tokens, index) if token.content[:1] == "[" else 0
                token.children = self._children(token, tokens[index - 1].type, start)

    def _children(self, inline: Token, block: str, start: int) -> list[Token]:
        text, excerpt = inline.content, inline.meta["excerpt"]
        if start < len(text) and self._is_plain(text, start):
            excerpt.source.budget.spend(1)
            return [new_token("text", "", 0, content=text[start:])]
        try:
            return self.inline_state(self, Run(excerpt, inline.meta["in_table"], block), start, len(text)).parse()
        except RecursionError:
            raise TooDeep(excerpt.source.line_at(excerpt.offset(0))) from None


@cache
def _grammar() -> Grammar:
    return Grammar(Blocks(), RULES, INLINE_RULES)


def tokenize(source: Source) -> list[Token]:
    tokens = _grammar().read_blocks(source)
    _grammar().read_inlines(tokens)
    return tokens
