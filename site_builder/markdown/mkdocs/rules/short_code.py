"""`:smile:` and `:material-check:`."""

import re

from site_builder.markdown.budget import CHARACTERS_PER_ELEMENT
from site_builder.markdown.states import InlineState
from site_builder.material import icon_of_code

_CODE = re.compile(r":([\w+-]{1,100}+):", re.ASCII)
_AS_A_PICTURE = "\ufe0f"
_FIRST_PICTURE = 0x1F000
"""An emoji below it is drawn as a plain symbol unless it is marked."""


def short_code(state: InlineState) -> bool:
    if not (found := _CODE.match(state.src, state.pos, state.posMax)):
        return False
    if emoji := _emoji(found[0]):
        state.emit("emoji", found.end(), emoji)
    elif "-" in found[1] and (svg := icon_of_code(found[1])):
        state.excerpt.source.budget.spend(len(svg) // CHARACTERS_PER_ELEMENT)
        state.emit("icon", found.end(), svg=svg)
    else:
        return False
    return True


def _emoji(code: str) -> str:
    # Slow to import, and most notes have no short code.
    from pymdownx.twemoji_db import aliases, emoji

    entry = emoji.get(aliases.get(code, code))
    if not entry:
        return ""
    first, *others = (chr(int(point, 16)) for point in entry["unicode"].split("-"))
    is_plain = ord(first) < _FIRST_PICTURE and others in ([], ["\u20e3"])
    return first + _AS_A_PICTURE * is_plain + "".join(others)
