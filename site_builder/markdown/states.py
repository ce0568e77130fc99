"""markdown-it's parser states, with what Obsidian's rules need besides."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Delimiter, Scanned
from markdown_it.token import Token
from markdown_it.utils import EnvType
from msgspec import Struct

from site_builder.markdown.budget import BLOCK_TOKEN, INLINE_TOKEN, PLACED_TOKEN
from site_builder.markdown.flanking import flanking
from site_builder.markdown.source import Destination, Excerpt, Source, TooDeep
from site_builder.markdown.tokens import new_token

SYNTAX_CHARACTERS = "\n\\`&*_~=%$#@<[!^"
"""Where an inline rule may apply, besides the start of a URL."""
_MAY_RUN_ON = re.compile(r"(?:%%|<!--|\$\$).*")
_RUN = re.compile(r"(.)\1*+")


def may_hold_url(text: str) -> bool:
    """To stop at every `h` and `w` slows a search through prose."""
    return "://" in text or "www." in text


def syntax_start(characters: str) -> re.Pattern[str]:
    # It begins with a plain set of characters, which lets `re` skip through prose.
    return re.compile(rf"[{re.escape(characters)}hw](?<![hw](?!ttps?://|ww\.))")


SYNTAX_START = syntax_start(SYNTAX_CHARACTERS)


class BlockState(StateBlock):
    def __init__(self, src: str, md: MarkdownIt, env: EnvType, tokens: list[Token]) -> None:
        super().__init__(src, md, env, tokens)
        self.source: Source = env["source"]
        self.budget = self.source.budget
        marks = _MAY_RUN_ON.finditer(src) if "%%" in src or "<!--" in src or "$$" in src else ()
        self.may_run_on = {self.source.line_at(mark.start()) - 1 for mark in marks}
        """The lines on which a comment or a formula may start."""

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        self.budget.spend(BLOCK_TOKEN)
        token, level = new_token(ttype, tag, nesting), self.level
        token.level = level - 1 if nesting < 0 else level
        self.level = level + nesting
        self.tokens.append(token)
        return token

    def push_line(self, opening: str, closing: str, tag: str, line: int, text: str, end: int) -> None:
        """Adds a block of one line, and moves past it. `text` ends at `end`, and without a space."""
        self.budget.spend(3 * BLOCK_TOKEN)
        text, level, after = text.lstrip(" \t"), self.level, line + 1
        meta = {"excerpt": Excerpt(self.source, text, end), "in_table": False}
        self.tokens += (
            new_token(opening, tag, 1, map=[line, after], level=level),
            new_token("inline", "", 0, map=[line, after], level=level + 1, content=text, meta=meta),
            new_token(closing, tag, -1, level=level),
        )
        self.line = after


def source_of(state: StateBlock) -> Source:
    source: Source = state.env["source"]
    return source


def content_start(state: StateBlock, line: int) -> int:
    """Where a line starts within its container, after any indentation."""
    return state.bMarks[line] + state.tShift[line]


def push_inline(state: StateBlock, start: int, end: int, *, in_table: bool = False) -> None:
    """Adds `src[start:end]`, trimmed and without its lines' prefixes, for the inline rules to read."""
    source = source_of(state)
    first = last = source.line_at(start) - 1
    text = state.src[start : min(end, state.eMarks[first])]
    if end > state.eMarks[first]:
        last = source.line_at(end) - 1
        others = (state.src[content_start(state, n) : min(end, state.eMarks[n])] for n in range(first + 1, last + 1))
        text = "\n".join([text, *others])
    text = text.lstrip(" \t")
    token = state.push("inline", "", 0)
    token.map = [first, last + 1]
    token.content = text.rstrip(" \t")
    token.meta = {"excerpt": Excerpt(source, token.content, end - len(text) + len(token.content)), "in_table": in_table}


@dataclass(frozen=True, slots=True)
class Bracket:
    """What an opening `[` turned out to start."""

    closed_at: int
    end: int
    """After the `(…)` or `[name]`, if there is one."""
    definition: Destination | None = None
    is_link: bool = False


class Run(Struct):
    """Shared by the states that read one paragraph, heading or cell."""

    excerpt: Excerpt
    in_table: bool
    block: str = ""
    """The type of the token that opens its block."""
    brackets: dict[int, Bracket] | None = None


class InlineState(StateInline):
    """One is made for most lines of a vault, so it sets up only what our rules and those that we call need."""

    level = linkLevel = 0
    backticksScanned = False

    def __init__(self, md: MarkdownIt, run: Run, start: int, end: int, depth: int = 0) -> None:
        self.md = md
        self.run = run
        self.excerpt = excerpt = run.excerpt
        self.budget = excerpt.source.budget
        self.src = excerpt.text
        self.pos = self.start = start
        self.posMax = end
        self.depth = depth
        self.tokens: list[Token] = []
        self.tokens_meta = []
        self.delimiters: list[Delimiter] = []
        self.backticks = {}
        self.unread: list[str] = []
        """The parts of `pending`, the text that is no token yet. None is empty."""

    @property
    def pending(self) -> str:
        return "".join(self.unread)

    @pending.setter
    def pending(self, value: str) -> None:
        self.unread[:] = [value] if value else []

    def append_pending(self, text: str) -> None:
        self.unread.append(text)

    def parse(self) -> list[Token]:
        self.md.inline.tokenize(self)
        if self.delimiters:
            for rule in self.md.inline.ruler2.getRules(""):
                rule(self)
            if max([token.level for token in self.tokens]) > self.excerpt.source.options.nesting:
                raise self._too_deep()
        return self.tokens

    def parse_within(self, start: int, end: int, *, is_label: bool) -> list[Token]:
        if self.depth >= self.excerpt.source.options.nesting:
            raise self._too_deep()
        inner = type(self)(self.md, self.run, start, end, self.depth + 1)
        inner.linkLevel = int(is_label)
        # Else each label would index the whole paragraph's backticks anew.
        inner.backticks, inner.backticksScanned = self.backticks, self.backticksScanned
        tokens = inner.parse()
        self.backticks, self.backticksScanned = inner.backticks, inner.backticksScanned
        return tokens

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        self.budget.spend(INLINE_TOKEN)
        if unread := self.unread:
            self.tokens.append(new_token("text", "", 0, content="".join(unread)))
            unread.clear()
        token = new_token(ttype, tag, nesting)
        self.tokens.append(token)
        return token

    def emit(self, kind: str, end: int, content: str = "", **meta: Any) -> Token:
        """Makes a token of the text up to `end`, and moves there."""
        self.budget.spend(PLACED_TOKEN)
        token = self.push(kind, "", 0)
        token.content, token.meta = content, meta
        if "span" not in meta:
            meta["span"] = self.excerpt.span(self.pos, end)
        self.pos = end
        return token

    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:
        text = self.src
        run = _RUN.match(text, start, self.posMax)
        end = run.end() if run else start
        can_open, can_close = flanking(text[start - 1 : start], text[end : end + 1], canSplitWord, end == self.posMax)
        return Scanned(can_open, can_close, end - start)

    def _too_deep(self) -> TooDeep:
        return TooDeep(self.excerpt.source.line_at(self.excerpt.offset(self.start)))


InlineRule = Callable[[InlineState], bool]
"""Called at a character that it is registered for. Either moves past what it recognises, or changes nothing."""
