"""An author's HTML, as a token for each tag. What is not an element, as in `List<T>`, stays text."""

import re
from functools import lru_cache
from html import unescape

from markdown_it import rules_block
from markdown_it.common.html_re import attribute, close_tag, ws
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from site_builder.hiding import LAX_TAG
from site_builder.markdown.allow_list import EMPTIED_TAGS, TAGS, UNWRAPPED_TAGS
from site_builder.markdown.budget import INLINE_TOKEN
from site_builder.markdown.scanner import COMMENT_OPENERS
from site_builder.markdown.source import Excerpt, Source, unmasked
from site_builder.markdown.states import InlineState, content_start, source_of
from site_builder.markdown.tokens import new_token

_NAME = re.compile(r"</?([A-Za-z][A-Za-z0-9-]*)")
# CommonMark's, but possessive: a way back into each attribute would take 300 bytes.
TAG = re.compile(rf"<[A-Za-z][A-Za-z0-9-]*+{attribute}*+{ws}*+/?>|{close_tag}")
_IN_BLOCK = re.compile(r"\\%|%%|<!--|<")
_OFTEN_LEFT_OPEN = re.compile("br|hr|wbr|col|p|li|dt|dd|tr|td|th|tbody|thead|rt|rp|div|center|details")
_ELEMENTS = frozenset(name.lower() for name in TAGS | UNWRAPPED_TAGS | EMPTIED_TAGS)


@lru_cache(maxsize=256)
def _closing_tag(name: str) -> re.Pattern[str]:
    return re.compile(rf"</{name}\s*>", re.IGNORECASE)


def _is_placeholder(tag: str, name: str, source: Source, offset: int) -> bool:
    """`cd <path>` and `List<Object>` name elements by chance: they have no attribute, and nothing closes them."""
    is_bare = len(tag) == len(name) + 2
    return is_bare and not _OFTEN_LEFT_OPEN.fullmatch(name) and not source.scanner.find(_closing_tag(name), offset)


def _element_name(text: str, position: int, source: Source) -> str:
    """Any other name is one too if the note hides text with it: `<x-note hidden>…</x-note>`."""
    match = _NAME.match(text, position)
    name = match[1].lower() if match else ""
    if not name or name in _ELEMENTS:
        return name
    return name if name in source.hiding_names and source.scanner.find(_closing_tag(name), 0) else ""


def _tag_at(excerpt: Excerpt, start: int, limit: int, syntax: re.Pattern[str]) -> tuple[Token, int] | None:
    name = _element_name(excerpt.text, start, excerpt.source)
    match = syntax.match(excerpt.text, start, limit) if name else None
    if not match or _is_placeholder(match[0], name, excerpt.source, excerpt.offset(start)):
        return None
    token, end = new_token("html_tag", name, 0), match.end()
    if name in EMPTIED_TAGS:
        closing = excerpt.scanner.find(_closing_tag(name), end)
        if match[0][1] == "/" or not closing or closing.end() > limit:
            return None
        token.type, end = "html_removed", closing.end()
    else:
        token.content = excerpt.masked(start, end)
    token.meta = {"span": excerpt.span(start, end), "excerpt": excerpt, "position": start}
    return token, end


def html_inline(state: InlineState) -> bool:
    found = _tag_at(state.excerpt, state.pos, state.posMax, TAG)
    if not found:
        return False
    tag, end = found
    state.emit(tag.type, end, tag.content, **tag.meta).tag = tag.tag
    if tag.tag == "a":
        state.linkLevel = int(not tag.content.startswith("</"))
    return True


def html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    opened_at = content_start(state, start)
    source = source_of(state)
    name = _element_name(state.src, opened_at, source)
    # CommonMark would give the rest of the note to one of these that is never closed.
    if not name or (name in (*EMPTIED_TAGS, "pre") and not source.scanner.find(_closing_tag(name), opened_at)):
        return False
    if not rules_block.html_block(state, start, end, silent):
        return False
    if not silent:
        read_html(state, state.tokens[-1], start)
    return True


def read_html(state: StateBlock, token: Token, start: int) -> None:
    """Fills in a block that runs from `start` to the state's line, or further if a comment is open there."""
    state.line = _past_comments(state, content_start(state, start), state.line)
    token.map = [start, state.line]
    token.content = state.getLines(start, state.line, state.blkIndent, False)
    token.children = _children(Excerpt(source_of(state), token.content, state.eMarks[state.line - 1]))


def _past_comments(state: StateBlock, position: int, next_line: int) -> int:
    """A blank line ends an HTML block, but not in a comment or a script."""
    source = source_of(state)
    while match := _IN_BLOCK.search(state.src, position, state.eMarks[next_line - 1]):
        position = match.end()
        if match[0] in COMMENT_OPENERS:
            position = source.scanner.comment_end(match.start()) or position
        elif (name := _element_name(state.src, match.start(), source)) in EMPTIED_TAGS and state.src[position] != "/":
            closing = source.scanner.find(_closing_tag(name), position)
            position = closing.end() if closing else position
        if position > state.eMarks[next_line - 1]:
            next_line = source.line_at(position)
            while (
                next_line < state.lineMax
                and not state.isEmpty(next_line)
                and state.sCount[next_line] >= state.blkIndent
            ):
                next_line += 1
    return next_line


def _children(excerpt: Excerpt) -> list[Token]:
    text = excerpt.text
    tokens = []
    position = text_start = 0

    def add_text(end: int) -> None:
        shown = unescape(unmasked(excerpt.masked(text_start, end)).replace("\\%%", "%%").replace("\\<!--", "<!--"))
        tokens.append(new_token("text", "", 0, content=shown))

    while match := _IN_BLOCK.search(text, position):
        position = match.end()
        if match[0] in COMMENT_OPENERS:
            position = excerpt.scanner.comment_end(match.start()) or position
        elif match[0] == "<" and (found := _tag_at(excerpt, match.start(), len(text), LAX_TAG)):
            excerpt.source.budget.spend(INLINE_TOKEN)
            add_text(match.start())
            tokens.append(found[0])
            position = text_start = found[1]
    add_text(len(text))
    return tokens
