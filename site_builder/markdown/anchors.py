"""How a heading is named in a URL, and how a link's words are matched to it."""

import unicodedata

from site_builder.characters import CharacterTable


def _if_wordlike(character: str) -> str:
    # Marks carry the vowels of Hindi or Thai. Variation selectors are marks too, but belong to an emoji.
    is_wordlike = unicodedata.category(character)[0] in "LNM" and not "\ufe00" <= character <= "\ufe0f"
    return character if is_wordlike else ""


_WORDS = CharacterTable(_if_wordlike)
_SLUG = CharacterTable(lambda c: "-" if c.isspace() else c if c in "-_" else _if_wordlike(c))


def slug(text: str) -> str:
    """GitHub's anchor for a heading, or `section` where that would be empty."""
    return unicodedata.normalize("NFC", text).strip().lower().translate(_SLUG) or "section"


def heading_key(text: str) -> str:
    """Equal for texts that differ only in case, Unicode form, punctuation and spacing."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return folded.translate(_WORDS) or "".join(folded.split())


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
