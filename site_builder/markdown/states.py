"""markdown-it's parser states, with what Obsidian's rules need besides."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Scanned
from markdown_it.token import Token

from site_builder.markdown import budget
from site_builder.markdown.source import Destination, Excerpt, Source, TooDeep

# It begins with a plain set of characters, which lets `re` skip through prose.
SYNTAX_START = re.compile(r"[\n\\`&*_~=%$#@<\[!^hw](?<![hw](?!ttps?://|ww\.))")
"""Where an inline rule may apply."""
_CJK = re.compile(
    "[\u1100-\u11ff\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff]"
)


class BlockState(StateBlock):
    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        source_of(self).budget.spend(budget.BLOCK_TOKEN)
        return super().push(ttype, tag, nesting)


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


@dataclass(slots=True)
class Run:
    """Shared by the states that read one paragraph, heading or cell."""

    excerpt: Excerpt
    in_table: bool
    block: str = ""
    """The type of the token that opens its block."""
    brackets: dict[int, Bracket] | None = None


class InlineState(StateInline):
    def __init__(self, md: MarkdownIt, run: Run, start: int, end: int, depth: int = 0) -> None:
        super().__init__(run.excerpt.text, md, {}, [])
        self.run = run
        self.excerpt = run.excerpt
        self.pos = self.start = start
        self.posMax = end
        self.depth = depth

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
        self.excerpt.source.budget.spend(budget.INLINE_TOKEN)
        return super().push(ttype, tag, nesting)

    def emit(self, kind: str, end: int, content: str = "", **meta: Any) -> Token:
        """Makes a token of the text up to `end`, and moves there."""
        self.excerpt.source.budget.spend(budget.PLACED_TOKEN)
        token = self.push(kind, "", 0)
        token.content = content
        token.meta = {"span": self.excerpt.span(self.pos, end), **meta}
        self.pos = end
        return token

    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:
        """Chinese puts no space after `**注意：**`, so beside it punctuation does not stop emphasis, but for `_`."""
        scanned = super().scanDelims(start, canSplitWord)
        before, after = self.src[start - 1 : start], self.src[start + scanned.length : start + scanned.length + 1]
        if canSplitWord and before.strip() and after.strip() and _CJK.search(before + after):
            return Scanned(True, True, scanned.length)
        return scanned

    def _too_deep(self) -> TooDeep:
        return TooDeep(self.excerpt.source.line_at(self.excerpt.offset(self.start)))


InlineRule = Callable[[InlineState], bool]
"""Called at a character that it is registered for. Either moves past what it recognises, or changes nothing."""
