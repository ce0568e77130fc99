"""The anchors that Python-Markdown gives headings."""

import re
import unicodedata

_NOT_IN_SLUG = re.compile(r"[^\w\s-]")
_SEPARATORS = re.compile(r"[\s-]+")
_NUMBERED = re.compile(r"(.*)_([0-9]{1,9})")


def slug(text: str, style: str) -> str:
    """It may be empty: the ASCII style leaves nothing of Chinese."""
    if style == "ascii":
        letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        return _SEPARATORS.sub("-", _NOT_IN_SLUG.sub("", letters).strip().lower())
    words = " ".join(unicodedata.normalize("NFC", text).split())
    return _NOT_IN_SLUG.sub("", words if style == "unicode-cased" else words.lower()).replace(" ", "-")


class Anchors:
    def __init__(self, taken: set[str]) -> None:
        """`taken` are the ids that attribute lists give, wherever on the page."""
        self._taken = taken
        self._skips: dict[str, str] = {}

    def claim(self, wanted: str) -> str:
        """`wanted`, then `wanted_1` and `wanted_2`. An empty one starts at `_1`."""
        name, passed = wanted, []
        while not name or name in self._taken:
            passed.append(name)
            name = self._skips.get(name) or _next(name)
        self._skips |= dict.fromkeys(passed, name)
        self._taken.add(name)
        return name


def _next(name: str) -> str:
    numbered = _NUMBERED.fullmatch(name)
    return f"{numbered[1]}_{int(numbered[2]) + 1}" if numbered else f"{name}_1"
