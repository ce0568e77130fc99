"""Where each stem stands in each document.

A place is a slot and an offset. The slot names a passage and a column, and the offset counts tokens from that field's
start, so an edit moves no place in another passage. All numbers are varints.

A place is written as a step from the one before, since small numbers compress well: either twice the step in offset,
or twice the step in slot plus one, and then the offset.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from site_builder.snapshot.search.fields import TABLE_WEIGHTS, Column, Entry, fields_of
from site_builder.snapshot.search.stems import stems_of
from site_builder.snapshot.search.text import GAP, tokens

_COLUMNS = {column: number for number, column in enumerate(Column)}


def varint(number: int) -> bytes:
    """Seven bits a byte, the lowest first. The top bit says that more follow."""
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


_SMALL = [varint(number) for number in range(1 << 14)]


class Analysed(NamedTuple):
    places: dict[bytes, bytes]
    """By stem."""
    words: list[str]
    """As they are spelled, for completions and corrections."""
    lengths: list[int]
    """For each table, as FTS5 counts the document's row."""


class Analyser:
    def __init__(self) -> None:
        self._stems: dict[str, bytes] = {}

    def analyse(self, entry: Entry) -> Analysed:
        fields, lengths, begun = [], dict.fromkeys(TABLE_WEIGHTS, 0), set()
        for column, passage, text in fields_of(entry):
            fields.append((passage * len(_COLUMNS) + _COLUMNS[column], words := tokens(text)))
            # In FTS5, a gap stands between two fields of a column.
            lengths[column.value[0]] += len(words) + (column in begun)
            begun.add(column)
        spellings = dict.fromkeys(chain.from_iterable(words for _, words in fields))
        spellings.pop(GAP, None)
        self._stems |= stems_of(word for word in spellings if word not in self._stems)
        places = _places((slot, list(map(self._stems.get, words))) for slot, words in sorted(fields))
        return Analysed(places, [word for word in spellings if len(word) > 1], list(lengths.values()))


def _places(fields: Iterable[tuple[int, list[bytes | None]]]) -> dict[bytes, bytes]:
    """Each field is its slot and its stems, with None for a gap. The slots rise."""
    places: defaultdict[bytes | None, bytearray] = defaultdict(bytearray)
    slots: dict[bytes | None, int] = {}
    for slot, stems in fields:
        offsets: dict[bytes | None, int] = {}
        coded = _SMALL.__getitem__ if 2 * max(slot, len(stems)) + 1 < len(_SMALL) else varint
        for offset, stem in enumerate(stems):
            if stem in offsets:
                places[stem] += coded(2 * (offset - offsets[stem]))
            else:
                places[stem] += coded(2 * (slot - slots.get(stem, 0)) + 1) + coded(offset)
                slots[stem] = slot
            offsets[stem] = offset
    return {stem: bytes(data) for stem, data in places.items() if stem is not None}


class Postings:
    """One stem's: for each document, its id less the one before, and its places with their length in bytes."""

    __slots__ = ("_last", "data")

    def __init__(self) -> None:
        self.data, self._last = bytearray(), 0

    def add(self, document: int, places: bytes) -> None:
        """In the order of the ids."""
        step, size, self._last = document - self._last, len(places), document
        is_small = step < len(_SMALL) > size
        self.data += _SMALL[step] + _SMALL[size] + places if is_small else varint(step) + varint(size) + places


def patched(data: bytes, changes: Mapping[int, bytes]) -> bytes:
    """Gives these documents other places. Empty ones take a document out."""
    postings = Postings()
    for document, places in sorted((dict(_entries(data)) | dict(changes)).items()):
        if places:
            postings.add(document, places)
    return bytes(postings.data)


def _entries(data: bytes) -> Iterator[tuple[int, bytes]]:
    document = at = 0
    while at < len(data):
        step, at = _read(data, at)
        size, at = _read(data, at)
        document, at = document + step, at + size
        yield document, data[at - size : at]


def _read(data: bytes, at: int) -> tuple[int, int]:
    number = shift = 0
    while data[at] >= 0x80:
        number, shift, at = number | (data[at] & 0x7F) << shift, shift + 7, at + 1
    return number | data[at] << shift, at + 1
