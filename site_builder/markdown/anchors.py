"""How a heading is named in a URL, and how a link's words are matched to it."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def _is_wordlike(character: str) -> bool:
    # Marks carry the vowels of Hindi or Thai. Variation selectors are marks too, but belong to an emoji.
    return unicodedata.category(character)[0] in "LNM" and not "\ufe00" <= character <= "\ufe0f"


def slug(text: str) -> str:
    """GitHub's anchor for a heading, or `section` where that would be empty."""
    lowered = unicodedata.normalize("NFC", text).strip().lower()
    return (
        "".join("-" if c.isspace() else c for c in lowered if c.isspace() or c in "-_" or _is_wordlike(c)) or "section"
    )


def heading_key(text: str) -> str:
    """Equal for texts that differ only in case, Unicode form, punctuation and spacing."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return "".join(filter(_is_wordlike, folded)) or "".join(folded.split())


class UniqueIds:
    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._repeats

    def names(self) -> tuple[str, ...]:
        return tuple(self._repeats)

    def claim(self, wanted: str) -> str:
        """`wanted` the first time, then `wanted-1`, `wanted-2`."""
        name = wanted
        while name in self._repeats:
            self._repeats[wanted] += 1
            name = f"{wanted}-{self._repeats[wanted]}"
        self._repeats[name] = 0
        return name
