"""What to search for, drawn from the words of the notes."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from benchmarks import vaults

COMMON = 100
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# Two characters stand for a word where a script has no spaces.
_WORD = re.compile(rf"[{_UNSPACED}]{{2}}|[^\W\d_{_UNSPACED}]{{2,20}}")


def words_of(files: vaults.Files) -> list[list[str]]:
    """Of each note's body."""
    bodies = (vaults.body_of(data) for name, data in files if name.endswith(".md"))
    return [_WORD.findall(body.decode(errors="replace").lower()) for body in bodies]


def common(notes: list[list[str]]) -> list[str]:
    """The words that the most notes have, the pairs of neighbours likewise, and threes of those words."""
    words = [word for word, _ in Counter(w for note in notes for w in dict.fromkeys(note)).most_common(COMMON)]
    pairs = Counter(pair for note in notes for pair in dict.fromkeys(pairwise(note))).most_common(COMMON)
    chance = random.Random(0)
    queries = [*words, *(" ".join(pair) for pair, _ in pairs), *(" ".join(chance.choices(words, k=3)) for _ in words)]
    return chance.sample(queries, len(queries))


def drawn(notes: list[list[str]], count: int) -> Iterator[str]:
    """Two or three neighbours from anywhere in the notes. Some come twice."""
    chance, long_enough = random.Random(0), [note for note in notes if len(note) >= 3]
    for note in chance.choices(long_enough, list(map(len, long_enough)), k=count) if long_enough else ():
        start = chance.randrange(len(note) - 2)
        yield " ".join(note[start : start + chance.randint(2, 3)])
