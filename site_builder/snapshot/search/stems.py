"""Porter's stemmer in the form that FTS5 has, which SQLite offers only through a table, ten times slower.

outputs/assets/search-stem.js does the same, and tests hold the three together.
"""

import re
from functools import lru_cache

_SHORTEST, _LONGEST = 3, 64


class _Step:
    def __init__(self, rules: str, least: int) -> None:
        """Each rule is a suffix and what takes its place, if what comes before has the `least` measure."""
        self._rules, self._least = dict(rule.split(">") for rule in rules.split()), least
        self._suffixes = tuple(self._rules)

    def __call__(self, word: str) -> str:
        if not word.endswith(self._suffixes, 1):
            return word
        suffix = next(each for each in self._suffixes if word.endswith(each, 1))
        rest = word.removesuffix(suffix)
        fits = _measure(rest) >= self._least and (suffix != "ion" or rest.endswith(("s", "t")))
        return rest + self._rules[suffix] if fits else word


_STEP_2 = _Step(
    "ational>ate tional>tion enci>ence anci>ance izer>ize logi>log bli>ble alli>al entli>ent eli>e ousli>ous "
    "ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble",
    1,
)
_STEP_3 = _Step("ical>ic ness> icate>ic iciti>ic ful> ative> alize>al", 1)
_STEP_4 = _Step("al> ance> ence> er> ic> able> ible> ant> ement> ment> ent> ion> ou> ism> ate> iti> ous> ive> ize>", 2)
_KINDS = bytes(ord("v" if letter in "aeiou" else "y" if letter == "y" else "c") for letter in map(chr, range(256)))
_VOWEL = re.compile("[aeiou]|.y")


@lru_cache(20_000)
def stem(word: str) -> str:
    return stem_bytes(word).decode(errors="replace")


def stem_bytes(token: str) -> bytes:
    """The stemmer cuts bytes, not characters, so a stem may not be UTF-8."""
    data = token.encode()
    if not (_SHORTEST <= len(data) <= _LONGEST and token[-1] in "cdegilmnrstuy"):
        return data[:32768]  # FTS5 keeps no more of a token.
    word = _without_tense(_singular(data.decode("latin-1")))
    if word.endswith("y") and _VOWEL.search(word[:-1]):
        word = f"{word[:-1]}i"
    word = _STEP_4(_STEP_3(_STEP_2(word)))
    if word.endswith("e") and (measure := _measure(word[:-1])) and (measure > 1 or not _ends_short(word[:-1])):
        word = word[:-1]
    return (word[:-1] if word.endswith("ll") and _measure(word[:-1]) > 1 else word).encode("latin-1")


def _singular(word: str) -> str:
    if word.endswith(("sses", "ies"), 1):
        return word[:-2]
    return word if word.endswith("ss") else word.removesuffix("s")


def _without_tense(word: str) -> str:
    if not word.endswith(("ed", "ing"), 1):
        return word
    if word.endswith("eed", 1):
        return word[:-1] if _measure(word[:-3]) else word
    if not _VOWEL.search(rest := word[: -2 if word.endswith("ed") else -3]):
        return word
    if rest.endswith(("at", "bl", "iz"), 1):
        return f"{rest}e"
    if rest[-1] == rest[-2:-1] and rest[-1] not in "aeioulsz":
        return rest[:-1]
    return f"{rest}e" if _measure(rest) == 1 and _ends_short(rest) else rest


def _shape(word: str) -> bytes:
    """A `c` for each consonant, and a `v` for each vowel, which a `y` is after a consonant."""
    shape = word.encode("latin-1").translate(_KINDS)
    while (at := shape.find(b"y")) >= 0:
        shape = shape.replace(b"y", b"v" if shape.endswith(b"c", 0, at) else b"c", 1)
    return shape


def _measure(word: str) -> int:
    return _shape(word).count(b"vc")


def _ends_short(word: str) -> bool:
    return _shape(word).endswith(b"cvc") and word[-1] not in "wxy"
