"""`H~2~O`, `x^2^` and `^^inserted^^`."""

import re
from typing import cast

from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Delimiter

from site_builder.markdown.mkdocs.states import MkDocsInlineState
from site_builder.markdown.rules.highlight import pair_up
from site_builder.markdown.states import InlineState

_TAGS = {"~": "sub", "^": "sup", "^^": "ins"}
_MARKERS = {markup: -number for number, markup in enumerate(_TAGS, 1)}
"""No character has these numbers, so `~` does not pair with the `~~` of markdown-it."""
_TYPED = {marker: markup for markup, marker in _MARKERS.items()}
# A single mark takes no space but an escaped one, which keeps `~/a or ~/b` as it is.
_WORD = {mark: re.compile(rf"\{mark}(?:\\.|[^\s\\\{mark}])++\{mark}") for mark in "~^"}


def subscript(state: InlineState) -> bool:
    return not state.src.startswith("~~", state.pos) and _single(state, "~")


def caret(state: InlineState) -> bool:
    if not state.src.startswith("^^", state.pos, state.posMax):
        return _single(state, "^")
    scanned = state.scanDelims(state.pos, True)
    if scanned.length == 2:
        _push(state, "^^", can_open=scanned.can_open, can_close=scanned.can_close)
    else:
        state.append_pending("^" * scanned.length)
        state.pos += scanned.length
    return True


def _single(state: InlineState, mark: str) -> bool:
    closers = cast(MkDocsInlineState, state).closing_marks
    if closers.get(mark) == state.pos:
        _push(state, mark, can_open=False, can_close=True)
    elif word := _WORD[mark].match(state.src, state.pos, state.posMax):
        closers[mark] = word.end() - 1
        _push(state, mark, can_open=True, can_close=False)
    else:
        return False
    return True


def _push(state: InlineState, markup: str, *, can_open: bool, can_close: bool) -> None:
    state.push("text", "", 0).content = markup
    state.delimiters.append(Delimiter(_MARKERS[markup], 0, len(state.tokens) - 1, -1, can_open, can_close))
    state.pos += len(markup)


def pair_marks(state: StateInline) -> None:
    for opener in state.delimiters:
        if opener.marker in _TYPED and opener.end >= 0:
            pair_up(state, opener, _TAGS[_TYPED[opener.marker]], _TYPED[opener.marker])
