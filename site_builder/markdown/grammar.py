"""The rules, put together in the order in which they are tried."""

import re
from functools import cache
from typing import cast

from markdown_it import MarkdownIt, rules_inline
from markdown_it.parser_block import ParserBlock
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from site_builder.markdown.rules.bare_url import URL_START, angled_url, bare_address, bare_url
from site_builder.markdown.rules.block_id import block_id
from site_builder.markdown.rules.callout import callout
from site_builder.markdown.rules.code_span import code_span
from site_builder.markdown.rules.comment import comment
from site_builder.markdown.rules.definition import definition
from site_builder.markdown.rules.fence import fence
from site_builder.markdown.rules.footnote import footnote_definition, footnote_mark, inline_footnote
from site_builder.markdown.rules.heading import heading
from site_builder.markdown.rules.highlight import highlight, pair_highlights
from site_builder.markdown.rules.html import html_block, html_inline
from site_builder.markdown.rules.link import link
from site_builder.markdown.rules.maths import maths, maths_block
from site_builder.markdown.rules.paragraph import commented_paragraph, paragraph
from site_builder.markdown.rules.quote import quote
from site_builder.markdown.rules.table import table
from site_builder.markdown.rules.tag import tag
from site_builder.markdown.rules.task import task
from site_builder.markdown.rules.wikilink import wikilink
from site_builder.markdown.source import Source, TooDeep
from site_builder.markdown.states import InlineRule, InlineState, Run, content_start, source_of

_INLINE_RULES: dict[str, tuple[InlineRule, ...]] = {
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
    "@": (bare_address,),
    "<": (comment, angled_url, html_inline),
    "[": (wikilink, footnote_mark, link),
    "!": (wikilink, link),
    "^": (inline_footnote, block_id),
    "h": (bare_url,),
    "w": (bare_url,),
}
_SYNTAX_START = re.compile(rf"[\n\\`&*_~=%$#@<\[!^]|(?=[hw]){URL_START}")


def _inline(plain_state: StateInline, _silent: bool) -> bool:
    """Takes plain text in one step, and tries only the rules for the character that follows."""
    state = cast(InlineState, plain_state)
    match = _SYNTAX_START.search(state.src, state.pos, state.posMax)
    end = match.start() if match else state.posMax
    if end > state.pos:
        state.append_pending(state.src[state.pos : end])
        state.pos = end
        return True
    return any(rule(state) for rule in _INLINE_RULES[state.src[end]])


class _Blocks(ParserBlock):
    """Refuses what is nested too deeply, which markdown-it would drop, and notes each container's indentation."""

    def tokenize(self, state: StateBlock, startLine: int, endLine: int) -> None:
        depth = state.env["depth"]
        if depth > source_of(state).options.nesting:
            raise TooDeep(startLine + 1)
        if depth:
            state.tokens[-1].meta.update(indent=state.blkIndent, content_start=content_start(state, startLine))
        state.env["depth"] = depth + 1
        try:
            super().tokenize(state, startLine, endLine)
        except RecursionError:
            raise TooDeep(startLine + 1) from None
        state.env["depth"] = depth


class _Grammar(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Any destination makes a link; whether it may be followed is decided when it is written."""
        return True


@cache
def _grammar() -> MarkdownIt:
    md = _Grammar("commonmark", {"maxNesting": 1 << 30, "inline_definitions": True})
    md.block = _Blocks()
    blocks = md.block.ruler
    interrupts = ["paragraph", "reference", "blockquote"]
    blocks.before("table", "callout", callout)
    blocks.before("table", "commented_paragraph", commented_paragraph)
    blocks.before("table", "maths", maths_block, {"alt": interrupts})
    blocks.at("table", table, {"alt": ["paragraph", "reference"]})
    blocks.at("fence", fence, {"alt": [*interrupts, "list"]})
    blocks.at("blockquote", quote, {"alt": [*interrupts, "list"]})
    blocks.before("reference", "footnote", footnote_definition, {"alt": interrupts})
    blocks.at("reference", definition)
    blocks.at("html_block", html_block, {"alt": interrupts})
    blocks.at("heading", heading, {"alt": interrupts})
    blocks.at("paragraph", paragraph)
    blocks.disable("lheading")
    md.inline.ruler.at("text", _inline)
    md.inline.ruler.enableOnly("text")
    md.inline.ruler2.enable("strikethrough")
    md.inline.ruler2.after("emphasis", "highlight", pair_highlights)
    return md


def tokenize(source: Source) -> list[Token]:
    md = _grammar()
    tokens: list[Token] = []
    md.block.parse(source.text, md, {"source": source, "depth": 0}, tokens)
    for index, token in enumerate(tokens):
        if token.type == "inline":
            run = Run(token.meta["excerpt"], token.meta["in_table"])
            try:
                token.children = InlineState(md, run, task(tokens, index), len(token.content)).parse()
            except RecursionError:
                raise TooDeep(source.line_at(run.excerpt.offset(0))) from None
    return tokens
