"""One order from the order by words and the order by meaning: reciprocal rank fusion."""

from collections import defaultdict
from collections.abc import Sequence

DEPTH = 30
"""How many of each order count. It is fixed, so that a search's limit does not change its first hits."""
_DAMPING = 5
"""With the usual 60, a document that is low in both orders would come before the first of either."""
_MEANING_WEIGHT = 2
"""The words have the first place already, and their later hits for a question often share just one word with it."""


def fuse(by_words: Sequence[str], by_meaning: Sequence[str]) -> list[str]:
    """The first hit by words stays first: someone who types a title or an identifier wants that page."""
    scores: defaultdict[str, float] = defaultdict(float)
    for paths, weight in ((by_words, 1), (by_meaning, _MEANING_WEIGHT)):
        for rank, path in enumerate(paths[:DEPTH], 1):
            scores[path] += weight / (_DAMPING + rank)
    return list(dict.fromkeys([*by_words[:1], *sorted(scores, key=lambda path: -scores[path]), *by_words[DEPTH:]]))
