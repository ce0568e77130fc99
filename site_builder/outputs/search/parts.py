"""Cuts a large site into parts that Pagefind indexes one by one.

Pagefind holds all that it reads in memory, and cannot update an index. With parts its memory is bounded, and an edit
costs one part. They follow from the pages alone, so a warm build has the same as a cold one.
"""

import re
from collections.abc import Iterator, Mapping
from zlib import crc32

Pages = Mapping[str, str]

UNSPACED_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_MOST_CHARACTERS = 3_000_000
_MOST_UNSPACED_CHARACTERS = 1_000_000
"""Such text has more words, and the dictionaries that find them take 300 MB."""


def cut_into_parts(pages: Pages) -> list[Pages]:
    """Pages that need the dictionaries stay together, since each run loads them anew. They go first: they are slow."""
    if _size(pages) <= _MOST_UNSPACED_CHARACTERS:
        return [pages]
    unspaced = {name: page for name, page in pages.items() if UNSPACED_SCRIPT.search(page)}
    others = {name: page for name, page in pages.items() if name not in unspaced}
    return [*_halved(unspaced, _MOST_UNSPACED_CHARACTERS), *_halved(others, _MOST_CHARACTERS)]


def _halved(pages: Pages, most: int) -> Iterator[Pages]:
    """Neighbours share words, so they stay together. A hash picks the cut, so a new page seldom moves it."""
    if len(pages) > 1 and _size(pages) > most:
        names = sorted(pages)
        margin = max(1, len(names) // 3)
        cut = min(range(margin, len(names) - margin + 1), key=lambda place: crc32(names[place].encode()))
        for half in (names[:cut], names[cut:]):
            yield from _halved({name: pages[name] for name in half}, most)
    elif pages:
        yield pages


def _size(pages: Pages) -> int:
    return sum(map(len, pages.values()))
