"""How alike two texts are."""

import re
from itertools import pairwise

ALIKE = 0.5
"""As in git, two texts that are at least half the same count as one that was edited."""
_WORD = re.compile(r"[A-Za-z0-9]+|[^\W_]")


def pairs_of_words(text: str) -> frozenset[tuple[str, str]]:
    """Outside ASCII a character counts as a word, which suits Chinese and does no harm elsewhere."""
    words = _WORD.findall(" ".join(text.split("\0")[::2]))
    return frozenset(pairwise(words))


def likeness(first: frozenset[tuple[str, str]], second: frozenset[tuple[str, str]]) -> float:
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 0
