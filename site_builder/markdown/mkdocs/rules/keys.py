"""`++ctrl+alt+del++`, and `++"Any key"++`."""

import re

from site_builder.markdown.states import InlineState

_KEY = re.compile(r"""[\w-]++|"(?:(?!%%|<!--)[^"\n]){1,80}+"|'(?:(?!%%|<!--)[^'\n]){1,80}+'""")
_KEYS = re.compile(rf"\+\+((?:{_KEY.pattern})(?:\+(?:{_KEY.pattern})){{0,19}})\+\+")


def keys(state: InlineState) -> bool:
    found = _KEYS.match(state.src, state.pos, state.posMax)
    pressed = [_key(typed) for typed in _KEY.findall(found[1])] if found else []
    if not found or not all(label for _, label in pressed):
        return False
    state.emit("keys", found.end(), "+".join(label for _, label in pressed), keys=pressed)
    return True


def _key(typed: str) -> tuple[str, str]:
    """Its name and its label. One in quotes has no name, and one that is not known has no label."""
    from pymdownx.keymap_db import aliases, keymap

    if typed[0] in "\"'":
        return "", typed[1:-1].strip()
    name = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", "-", typed).lower()
    name = aliases.get(name, name)
    return name, keymap.get(name, "")
