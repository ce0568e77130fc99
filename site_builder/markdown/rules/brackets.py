"""Which `[` pairs with which `]`, found in one pass: markdown-it looks ahead from each, and recurses as it does."""

import re

from markdown_it import rules_inline
from markdown_it.common.utils import normalizeReference
from markdown_it.helpers import parseLinkDestination, parseLinkTitle

from site_builder.markdown.budget import BRACKETS_PER_ELEMENT
from site_builder.markdown.rules.html import TAG
from site_builder.markdown.rules.wikilink import wikilink_end
from site_builder.markdown.source import Span
from site_builder.markdown.states import Bracket, InlineState

_SIGNIFICANT = re.compile(r"\\.|[!^]?\[|\]|`|%%|<!--|<(?=[A-Za-z])|\$\$?")
_PLAIN_TAIL = re.compile(r"\(([^\x00-\x20\x7f()<\\]++)\)")
_SPACE = re.compile(r"[ \t\n]*")
_NAME = re.compile(r"\[((?:[^\[\]\\]|\\.){0,999}+)\]")
_LONGEST_NAME = 999
_WORD = r"""(?:[^\s()<>"'\[\]]|(?<=\w)'|\([^()\[\]\n]*+\))++"""
_SPACED_TAIL = re.compile(rf"""\( *+({_WORD}(?: ++{_WORD})*+) *+(?:(["'])([^\n\[\]]*?)\2 *+)?\)""")
"""MkDocs allows spaces in a destination."""


def bracket_at(state: InlineState, position: int) -> Bracket | None:
    if state.run.brackets is None:
        state.excerpt.source.budget.spend(state.src.count("[") // BRACKETS_PER_ELEMENT)
        resume = state.pos
        state.run.brackets = _pair(state)
        state.pos = resume
    bracket = state.run.brackets.get(position)
    return bracket if bracket and bracket.end <= state.posMax else None


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def inline_tail(state: InlineState, start: int) -> tuple[Span, Span, int] | None:
    """Of `(destination "title")` at `start`: the destination and the title without their delimiters, and the end."""
    text = state.src
    if plain := _PLAIN_TAIL.match(text, start):
        return plain.span(1), (start + 1, start + 1), plain.end()
    if not text.startswith("(", start):
        return None
    position = _skip_space(text, start + 1)
    destination = title = (position, position)
    if (found := parseLinkDestination(text, position, len(text))).ok:
        destination = (position + 1, found.pos - 1) if text[position] == "<" else (position, found.pos)
        position = _skip_space(text, found.pos)
        if position > found.pos and (quoted := parseLinkTitle(text, position, len(text))).ok:
            title = (position + 1, quoted.pos - 1)
            position = _skip_space(text, quoted.pos)
    if text.startswith(")", position):
        return destination, title, position + 1
    if spaced := state.excerpt.source.options.mkdocs and _SPACED_TAIL.match(text, start):
        return spaced.span(1), spaced.span(3) if spaced[3] else (start, start), spaced.end()
    return None


def _pair(state: InlineState) -> dict[int, Bracket]:
    text = state.src
    brackets = {}
    opened: list[tuple[int, str]] = []
    last_link = -1
    position = state.pos
    while match := _SIGNIFICANT.search(text, position):
        found, position = match[0], match.end()
        if found[-1] == "[" and found[0] != "\\":
            if end := wikilink_end(state, position - 1) if found != "^[" else None:
                last_link = match.start() if found == "[" else last_link
                position = end
            else:
                opened.append((position - 1, found))
        elif found != "]":
            position = _past_literal(state, match) or position
        elif opened:
            start, opener = opened.pop()
            # A link cannot hold a link: the inner one counts.
            may_link = opener == "![" or last_link < start
            bracket = (may_link and _link(state, start, match.start(), opener)) or Bracket(match.start(), position)
            brackets[start] = bracket
            position = bracket.end
            if bracket.is_link and opener != "![":
                last_link = start
    return brackets


def _past_literal(state: InlineState, match: re.Match[str]) -> int | None:
    """Brackets in code, comments, maths and tags pair with nothing."""
    found, start = match[0], match.start()
    if found == "`":
        state.pos = start
        rules_inline.backtick(state, True)
        return state.pos
    if found == "<":
        tag = TAG.match(state.src, start)
        return tag.end() if tag else None
    if found[0] == "$":
        return state.excerpt.scanner.maths_end(start)
    return None if found[0] == "\\" else state.excerpt.scanner.comment_end(start)


def _link(state: InlineState, start: int, closed_at: int, opener: str) -> Bracket | None:
    text, definitions = state.src, state.excerpt.source.definitions
    end = closed_at + 1
    if tail := inline_tail(state, end):
        return Bracket(closed_at, tail[2], is_link=True)
    if not definitions or opener == "^[" or text[start + 1] == "^":
        return None
    name = text[start + 1 : closed_at] if closed_at - start <= _LONGEST_NAME else ""
    if (second := _NAME.match(text, end)) and not second[1].startswith("^"):
        name, end = second[1] or name, second.end()
    definition = definitions.get(normalizeReference(name))
    # MkDocs lets a line break or a space stand between the label and the name.
    is_apart = not definition and not second and state.excerpt.source.options.mkdocs and text[end : end + 1].isspace()
    if is_apart and name.strip() not in ("", "x", "X") and (second := _NAME.match(text, end + 1)):
        is_own_link = text.startswith(("(", "["), second.end())
        definition, end = None if is_own_link else definitions.get(normalizeReference(second[1])), second.end()
    return Bracket(closed_at, end, definition, is_link=True) if definition else None
