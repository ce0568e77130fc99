"""`==highlight==`."""

from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Delimiter

from site_builder.markdown.states import InlineState

_MARKER = ord("=")


def highlight(state: InlineState) -> bool:
    if not state.src.startswith("==", state.pos, state.posMax):
        return False
    scanned = state.scanDelims(state.pos, True)
    if scanned.length == 2:
        state.push("text", "", 0).content = "=="
        state.delimiters.append(Delimiter(_MARKER, 0, len(state.tokens) - 1, -1, scanned.can_open, scanned.can_close))
    else:
        state.append_pending("=" * scanned.length)
    state.pos += scanned.length
    return True


def pair_highlights(state: StateInline) -> None:
    for opener in state.delimiters:
        if opener.marker == _MARKER and opener.end >= 0:
            pair_up(state, opener, "mark", "==")


def pair_up(state: StateInline, opener: Delimiter, tag: str, markup: str) -> None:
    """Makes an element of a delimiter and its partner, which are text until then."""
    opening, closing = state.tokens[opener.token], state.tokens[state.delimiters[opener.end].token]
    opening.type, opening.nesting = f"{tag}_open", 1
    closing.type, closing.nesting = f"{tag}_close", -1
    opening.tag = closing.tag = tag
    opening.markup = closing.markup = markup
    opening.content = closing.content = ""
