"""`{ .class #id key=value }`: right after a link or the like, at the end of a heading or cell, or below a paragraph."""

import re

from markdown_it.token import Token

from site_builder.markdown.mkdocs.attributes import LIST, attributes_of, hide_their_element
from site_builder.markdown.scanner import COMMENT_OPENERS
from site_builder.markdown.source import Source
from site_builder.markdown.states import InlineRule, InlineState
from site_builder.markdown.tokens import new_token

_ON_ONE_LINE = ("heading_open", "td_open", "th_open", "dt_open")
_ELEMENTS = ("link", "image", "url", "code_inline", "emoji", "icon", "keys")
_SPACES = re.compile(r"\s*")


def attribute_list(state: InlineState) -> bool:
    found, before = LIST.match(state.src, state.pos, state.posMax), state.src[state.pos - 1 : state.pos]
    if not found or any(opener in found[0] for opener in COMMENT_OPENERS):
        return False
    if not state.depth and before in ((" ", "\t") if state.run.block in _ON_ONE_LINE else ("\n",)):
        is_of_block = True
        if not _ends_block(state, found.end()):
            return False
    else:
        is_of_block = False
        if state.unread or not _follows_element(state):
            return False
    state.emit("attribute_list", found.end(), found[0], words=attributes_of(found["words"]), is_of_block=is_of_block)
    return True


def _ends_block(state: InlineState, position: int) -> bool:
    while (spaces := _SPACES.match(state.src, position)) and state.src.startswith(COMMENT_OPENERS, spaces.end()):
        position = state.excerpt.scanner.comment_end(spaces.end()) or len(state.src)
    return not spaces or spaces.end() == len(state.src)


def _follows_element(state: InlineState) -> bool:
    if state.delimiters and state.delimiters[-1].token == len(state.tokens) - 1:
        return state.delimiters[-1].close
    return bool(state.tokens) and state.tokens[-1].type in _ELEMENTS


def noting_start(rule: InlineRule) -> InlineRule:
    """Code and emphasis do not know where they were typed, which it takes to leave a hidden one out."""

    def read(state: InlineState) -> bool:
        start, count = state.pos, len(state.tokens) + bool(state.unread)
        if not rule(state):
            return False
        for token in state.tokens[count:]:
            token.meta["start"] = state.excerpt.offset(start)
        return True

    return read


def attach(blocks: list[Token]) -> None:
    """Gives each list to its element, as `attributes`."""
    for index, block in enumerate(blocks):
        if block.type != "inline" or "{" not in block.content:
            continue
        source: Source = block.meta["excerpt"].source
        block.children = children = _attached(block.children or [], source)
        if own := next((token for token in children if token.meta.get("is_of_block")), None):
            opening, outer = blocks[index - 1], blocks[index - 2]
            is_item = opening.hidden and outer.type in ("list_item_open", "dd_open")
            (outer if is_item else opening).meta["attributes"] = own.meta["words"]
            block.meta["attribute_list"] = own
            if hide_their_element(own.meta["words"]) and not opening.map:
                source.comments.append(block.meta["excerpt"].span(0, len(block.content)))
                block.children = []


def _attached(tokens: list[Token], source: Source) -> list[Token]:
    kept: list[Token] = []
    opened: list[int] = []
    element: int | None = None
    for token in tokens:
        if token.children:
            token.children = _attached(token.children, source)
        if token.type == "attribute_list" and not token.meta["is_of_block"]:
            if element is None:
                token = new_token("text", "", 0, content=token.content)
            elif hide_their_element(token.meta["words"]):
                meta = kept[element].meta
                source.comments.append((meta["span"][0] if "span" in meta else meta["start"], token.meta["span"][1]))
                del kept[element:]
                element = None
                continue
            else:
                kept[element].meta["attributes"] = token.meta["words"]
        if token.nesting > 0:
            opened.append(len(kept))
        if token.nesting < 0:
            element = opened.pop()
        elif token.type != "text" or token.content:
            element = len(kept) if token.type in _ELEMENTS else None
        kept.append(token)
    return kept
