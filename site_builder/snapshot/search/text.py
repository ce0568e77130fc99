"""How text becomes tokens. Notes and queries take the same three steps: `tidy`, `fold` and `spaced`.

The site's search does the same in outputs/assets/search-text.js.
"""

import re
import unicodedata
from collections.abc import Iterator

from site_builder.characters import CharacterTable

UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
    "\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\U00020000-\U000323af"  # Kana, Han
    "\uac00-\ud7a3"  # Hangul, where particles cling to their word
)
"""Scripts in which a space does not end each word, so that every character is a token."""
LETTER = rf"[^\x00-/:-`{{-\x7f{UNSPACED}]"
"""What the words of other scripts are made of, in folded text."""
JOINER = "[-._:/@$]"
SUFFIX = r"(?:#|\+\+)"

GAP = "\ue000"
"""A token that `fold` never gives, so no phrase reaches across it."""

_TOKEN = re.compile(r"[^\x00-/:-`{-\x7f]+")
_SEPARATORS = bytes(code if _TOKEN.match(chr(code)) else ord(" ") for code in range(256))
_SEAM = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z].)|(?<=[a-z][0-9].)|(?<=[A-Z].)(?=[a-z]{2}))")
_NAME_START = re.compile(r"(?<![A-Za-z0-9])[A-Za-z0-9]*+\Z")
_NAME = re.compile(r"[A-Za-z0-9]++")
_LONGEST_NAME = 80
_UNSPACED_RUN = re.compile(f"[{UNSPACED}][{UNSPACED}]*")
# It begins with a plain set of characters, which lets `re` skip through prose.
_SYMBOLS = re.compile(rf"[-._:/@$#+](?:(?<={JOINER}){JOINER}{{0,3}}(?=[a-z0-9])|(?<=[a-z]#)|(?<=[a-z]\+)\+)")
_BEYOND_ASCII = re.compile("[^ -~][^a-z]*")
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_HALF_WIDTH_KANA = re.compile("[\uff66-\uff9f][\uff66-\uff9f]*")
# Accents, Hebrew and Arabic vowel signs, and what is invisible inside a word.
_IGNORED = re.compile("[\u0300-\u036f\u0591-\u05bd\u0640\u064b-\u065f\u00ad\u200c\u200d\u2060\ufe00-\ufe0f]")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})


def _folded(character: str) -> str:
    # Cherokee alone is folded to upper case, which a browser cannot do.
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", character).casefold().lower()).translate(_PLAIN)
    return "".join(each if _is_kept(each) else " " for each in unicodedata.normalize("NFC", bare))


def _is_kept(character: str) -> bool:
    return " " < character <= "~" or unicodedata.category(character)[0] in "LMN"


_FOLDS = CharacterTable(_folded)


def tidy(text: str) -> str:
    """Still fit to show: single spaces, and one character for each letter."""
    if unicodedata.is_normalized("NFKC", text := " ".join(text.split())):
        return text
    text = _HALF_WIDTH_KANA.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """Without case, accents and width. Of all that is no letter or digit, only ASCII punctuation stays."""
    if text.isascii() and text.isprintable():
        return text.lower()
    # `translate` is slow on any text that is not all ASCII, so it is given only the stretches that need it.
    lowered = text.encode(errors="surrogatepass").lower().decode(errors="surrogatepass")
    return _BEYOND_ASCII.sub(lambda run: run[0].translate(_FOLDS), lowered)


def folded_lengths(text: str, folded: str) -> bytes:
    """How long each character of a text is in its folded form. Empty if each stays in its place."""
    if len(text) == len(folded) and (text.isascii() or not _IGNORED.search(text)):
        return b""
    return bytes(map(len, map(_FOLDS.__getitem__, map(ord, text))))


def spaced(folded: str) -> str:
    """For FTS5's `ascii` tokenizer, which drops ASCII punctuation and keeps all else.

    An identifier's symbols become tokens in their full-width forms, so `c#` and `file.name` are phrases.
    """
    text = _SYMBOLS.sub(lambda symbols: f" {symbols[0].translate(_FULL_WIDTH)} ", folded)
    return text if folded.isascii() else _UNSPACED_RUN.sub(lambda run: f" {' '.join(run[0])} ", text)


def tokens(spaced_text: str) -> list[str]:
    """As FTS5's `ascii` tokenizer cuts it."""
    return spaced_text.encode().translate(_SEPARATORS).decode().split()


def has_token(spaced_text: str) -> bool:
    return _TOKEN.search(spaced_text) is not None


def camel_names(text: str) -> Iterator[tuple[int, list[str]]]:
    """Where each name such as `hasTag` or `XMLParser` begins in a text that is not folded, and its parts."""
    end = 0
    while hump := _HUMP.search(text, end):
        before = _NAME_START.search(text, max(0, hump.start() - _LONGEST_NAME), hump.start())
        name = _NAME.match(text, before.start() if before else hump.start())
        assert name
        end = name.end()
        if before and len(name[0]) <= _LONGEST_NAME:
            yield name.start(), _SEAM.split(name[0])


def folded_parts(text: str) -> str:
    """Of its camelCase names."""
    return f" {GAP} ".join(" ".join(parts).lower() for _, parts in camel_names(text))
