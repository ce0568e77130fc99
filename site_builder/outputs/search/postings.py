"""Pagefind's chunks of words, read and written without decoding the positions, which are nearly all of them.

A chunk is the CBOR array `[[word, ...]]`. A word is `[text, pages, [[variant's text, pages], ...]]`, where a variant
is a spelling with accents. A page is `[its number minus that of the page before, positions, positions in the title]`.
So two lists of pages join end to end, once the first number of the second is changed.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

_NUMBER, _TEXT, _ARRAY = 0x00, 0x60, 0x80
_PAIR, _TRIPLE = b"\x82", b"\x83"
_LENGTH_BYTES = {24: 1, 25: 2, 26: 4}
_POSITIONS = rb"(?:[\x80-\x97]|\x98.|\x99..|\x9a....)(?:[\0-\x17\x20-\x37]|[\x18\x38].|[\x19\x39]..|[\x1a\x3a]....)*+"
_STEP = rb"[\0-\x17]|\x18.|\x19..|\x1a...."
_PAGE = re.compile(rb"\x83(%b)%b%b" % (_STEP, _POSITIONS, _POSITIONS), re.DOTALL)
_PAGES = re.compile(rb"(?:\x83(?:%b)%b%b)*+" % (_STEP, _POSITIONS, _POSITIONS), re.DOTALL)
_CHUNK_BYTES = 60_000
"""About the size of Pagefind's own."""


class Spelling(Struct, array_like=True, gc=False):
    """The pages that hold a word, or one variant of it."""

    word: bytes
    variant: bytes
    count: int
    first: int
    last: int
    rest: bytes
    """The encoded pages, from just after the number of the first."""


def spellings_in(chunk: bytes) -> Iterator[Spelling]:
    words, at = _read_head(chunk, 1)
    for _ in range(words):
        word, at = _read_text(chunk, at + 1)
        spelling, at = _read_pages(chunk, at, word, b"")
        if spelling:
            yield spelling
        variants, at = _read_head(chunk, at)
        for _ in range(variants):
            variant, at = _read_text(chunk, at + 1)
            spelling, at = _read_pages(chunk, at, word, variant)
            if spelling:
                yield spelling


def chunks_of(parts: Iterable[tuple[int, Iterable[Spelling]]]) -> Iterator[tuple[str, str, bytes]]:
    """Each chunk with its first and last word. Takes each part's spellings with the count of pages before it."""
    words = _joined(parts)
    names = sorted(words)
    encoded: list[bytes] = []
    size = 0
    for done, name in enumerate(names, 1):
        encoded.append(_word(name, words.pop(name)))
        size += len(encoded[-1])
        if size >= _CHUNK_BYTES or done == len(names):
            chunk = b"".join([_head(_ARRAY, 1), _head(_ARRAY, len(encoded)), *encoded])
            yield names[done - len(encoded)].decode(), name.decode(), chunk
            encoded, size = [], 0


def _joined(parts: Iterable[tuple[int, Iterable[Spelling]]]) -> dict[bytes, dict[bytes, Spelling]]:
    words: dict[bytes, dict[bytes, Spelling]] = {}
    for before, spellings in parts:
        for new in spellings:
            variants = words.setdefault(new.word, {})
            first, last = before + new.first, before + new.last
            if known := variants.get(new.variant):
                known.rest += _TRIPLE + _head(_NUMBER, first - known.last) + new.rest
                known.count, known.last = known.count + new.count, last
            else:
                variants[new.variant] = Spelling(new.word, new.variant, new.count, first, last, new.rest)
    return words


def _word(word: bytes, variants: dict[bytes, Spelling]) -> bytes:
    plain = variants.pop(b"", None)
    start = _TRIPLE + _text(word) + (_pages(plain) if plain else _head(_ARRAY, 0)) + _head(_ARRAY, len(variants))
    return start + b"".join([_PAIR + _text(text) + _pages(spelling) for text, spelling in variants.items()])


def _pages(spelling: Spelling) -> bytes:
    return _head(_ARRAY, spelling.count) + _TRIPLE + _head(_NUMBER, spelling.first) + spelling.rest


def _text(text: bytes) -> bytes:
    return _head(_TEXT, len(text)) + text


@lru_cache(maxsize=1 << 14)
def _head(kind: int, number: int) -> bytes:
    if number < min(_LENGTH_BYTES):
        return bytes([kind + number])
    mark, size = next((mark, size) for mark, size in _LENGTH_BYTES.items() if number < 256**size)
    return bytes([kind + mark]) + number.to_bytes(size)


def _read_head(chunk: bytes, at: int) -> tuple[int, int]:
    mark = chunk[at] & 0x1F
    if mark not in _LENGTH_BYTES:
        return mark, at + 1
    end = at + 1 + _LENGTH_BYTES[mark]
    return int.from_bytes(chunk[at + 1 : end]), end


def _read_text(chunk: bytes, at: int) -> tuple[bytes, int]:
    length, at = _read_head(chunk, at)
    return chunk[at : at + length], at + length


@lru_cache(maxsize=1 << 14)
def _number(encoded: bytes) -> int:
    return _read_head(encoded, 0)[0]


def _read_pages(chunk: bytes, at: int, word: bytes, variant: bytes) -> tuple[Spelling | None, int]:
    count, at = _read_head(chunk, at)
    if not count:
        return None, at
    found = _PAGES.match(chunk, at)
    assert found  # It matches the empty text too.
    end = found.end()
    steps = _PAGE.findall(chunk, at, end)
    if len(steps) != count:
        raise ValueError("not the pages of a word")
    rest = chunk[at + 1 + len(steps[0]) : end]
    return Spelling(word, variant, count, _number(steps[0]), sum(map(_number, steps)), rest), end
