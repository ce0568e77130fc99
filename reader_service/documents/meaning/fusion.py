"""One order from the order by words and the order by meaning: reciprocal rank fusion."""

from collections import defaultdict
from collections.abc import Sequence

DEPTH = 30
"""How many of each order count. It is fixed, so that a search's limit does not change its first hits."""
_DAMPING = 60
"""The usual constant of the method."""


def fuse(by_words: Sequence[str], by_meaning: Sequence[str]) -> list[str]:
    """The first hit by words stays first: someone who types a title or an identifier wants that page."""
    scores: defaultdict[str, float] = defaultdict(float)
    for paths in (by_words, by_meaning):
        for rank, path in enumerate(paths[:DEPTH], 1):
            scores[path] += 1 / (_DAMPING + rank)
    return list(dict.fromkeys([*by_words[:1], *sorted(scores, key=lambda path: -scores[path]), *by_words[DEPTH:]]))
