"""One order from the order by words and the order by meaning: reciprocal rank fusion."""

import re
from collections import defaultdict
from collections.abc import Sequence

from site_builder.snapshot.search.text import UNSPACED

DEPTH = 30
"""How many of each order count. It is fixed, so that a search's limit does not change its first hits."""
_DAMPING = 10
"""With the usual 60, a document that is low in both orders would come before the first of either."""
_WORDS_OF_A_SENTENCE, _WEIGHT_IN_A_SENTENCE = 5, 4
"""Meaning counts more for a sentence than for keywords: a sentence's later hits by words often share just one."""
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]+")


def fuse(query: str, by_words: Sequence[str], by_meaning: Sequence[str]) -> list[str]:
    """The first hit by words stays first: someone who types a title or an identifier wants that page."""
    meaning_weight = _WEIGHT_IN_A_SENTENCE if len(_WORD.findall(query)) >= _WORDS_OF_A_SENTENCE else 1
    scores: defaultdict[str, float] = defaultdict(float)
    for paths, weight in ((by_words, 1), (by_meaning, meaning_weight)):
        for rank, path in enumerate(paths[:DEPTH], 1):
            scores[path] += weight / (_DAMPING + rank)
    return list(dict.fromkeys([*by_words[:1], *sorted(scores, key=lambda path: -scores[path]), *by_words[DEPTH:]]))
