"""`#tag` and `#a/b`."""

import re
import unicodedata

from site_builder.markdown.states import InlineState

_CANDIDATE = re.compile(r"#((?:[\w/-]|[^\x00-\x7f\s])++)")
_JOINER = "\u200d"


def _belongs(character: str) -> bool:
    category = unicodedata.category(character)
    return character in f"_-/{_JOINER}" or category[0] in "LNM" or category in ("So", "Sk")


def tag(state: InlineState) -> bool:
    if state.linkLevel or (state.pos > state.start and not state.src[state.pos - 1].isspace()):
        return False
    match = _CANDIDATE.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    length = next((index for index, character in enumerate(match[1]) if not _belongs(character)), len(match[1]))
    name = match[1][:length].rstrip("/")
    if not name or name.isdecimal() or name[0] == "/":
        return False
    state.emit("tag", state.pos + 1 + len(name), name)
    return True
