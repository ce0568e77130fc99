"""Where each stem stands in each document.

A stem's postings hold, for each document, its id less the one before, and its places with their length in bytes.

A place is a slot and an offset. The slot names a passage and a column, and the offset counts tokens from that field's
start, so an edit moves no place in another passage. All numbers are varints.

A place is written as a step from the one before, since small numbers compress well: either twice the step in offset,
or twice the step in slot plus one, and then the offset.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from site_builder.snapshot.search.fields import TABLE_WEIGHTS, Column, Entry, fields_of
from site_builder.snapshot.search.stems import stem_bytes
from site_builder.snapshot.search.text import GAP, tokens

_COLUMNS = {column: (number, column.value[0]) for number, column in enumerate(Column)}


def varint(number: int) -> bytes:
    """Seven bits a byte, the lowest first. The top bit says that more follow."""
    return number.to_bytes() if number < 0x80 else (number & 0x7F | 0x80).to_bytes() + varint(number >> 7)


def read_varint(data: bytes, at: int) -> tuple[int, int]:
    """The number, and where it ends."""
    number = shift = 0
    while data[at] >= 0x80:
        number, shift, at = number | (data[at] & 0x7F) << shift, shift + 7, at + 1
    return number | data[at] << shift, at + 1


class _Postings:
    """One stem's, and the last place in them."""

    __slots__ = ("data", "document", "field", "offset", "slot", "start")

    def __init__(self) -> None:
        self.data = bytearray()
        self.document = self.slot = self.offset = self.start = 0
        self.field = -1


class Inverter:
    """Turns documents into postings. Its loop runs for every word of a vault, so it calls as little as it can."""

    def __init__(self) -> None:
        self._by_stem: defaultdict[bytes, _Postings] = defaultdict(_Postings)
        self._by_word = {GAP: _Postings()}
        self._words = Counter[str]()
        self._fields = 0
        self._varints: list[bytes] = []

    def add(self, document: int, entry: Entry) -> list[int]:
        """In the order of the ids. Gives, for each table, the length of the document's row as FTS5 counts it."""
        fields, lengths, begun = [], dict.fromkeys(TABLE_WEIGHTS, 0), set()
        for column, passage, text in fields_of(entry):
            number, table = _COLUMNS[column]
            fields.append((passage * len(_COLUMNS) + number, words := tokens(text)))
            # In FTS5, a gap stands between two fields of a column.
            lengths[table] += len(words) + (number in begun)
            begun.add(number)
        spellings = set(chain.from_iterable([words for _, words in fields]))
        self._words.update(spellings)
        for word in spellings.difference(self._by_word):
            self._by_word[word] = self._by_stem[stem_bytes(word)]
        self._place(document, sorted(fields))
        return list(lengths.values())

    def postings(self) -> dict[bytes, bytes]:
        """By stem."""
        return {stem: bytes(each.data) for stem, each in self._by_stem.items()}

    def words(self) -> Counter[str]:
        """How many documents hold each spelling, for completions and corrections."""
        return Counter({word: count for word, count in self._words.items() if len(word) > 1})

    def _place(self, document: int, fields: Sequence[tuple[int, list[str]]]) -> None:
        """Each field is its slot and its words. The slots rise."""
        coded, first, held = self._varints, self._fields, []
        largest = max([document, *(2 * max(slot, len(words)) + 1 for slot, words in fields)])
        coded += map(varint, range(len(coded), largest + 1))
        for field, (slot, words) in enumerate(fields, first):
            opening = b"\0" + coded[2 * slot + 1]  # After room for the length.
            for offset, own in enumerate(map(self._by_word.__getitem__, words)):
                data = own.data
                if own.field == field:
                    data += coded[2 * (offset - own.offset)]
                else:
                    if own.field >= first:
                        data += coded[2 * (slot - own.slot) + 1]
                    else:
                        data += coded[document - own.document]
                        own.document, own.start = document, len(data)
                        data += opening
                        held.append(own)
                    data += coded[offset]
                    own.field, own.slot = field, slot
                own.offset = offset
        self._fields += len(fields)
        for own in held:
            data, start = own.data, own.start
            if (size := len(data) - start - 1) < 0x80:
                data[start] = size
            else:
                data[start : start + 1] = varint(size)


def patched(data: bytes, removed: bytes, added: bytes) -> bytes:
    """Takes the documents of some postings out of a stem's, and puts those of others in."""
    if not data:
        return added
    changes = {document: b"" for document, _, _ in _entries(removed)}
    changes |= {document: added[start:end] for document, start, end in _entries(added)}
    entries, last, at = dict[int, bytes](), max(changes), 0
    for document, start, at in _entries(data):
        entries[document] = data[start:at]
        if document > last:  # The steps after this one stay as they are.
            break
    parts: list[bytes] = []
    before = 0
    for document, entry in sorted((entries | changes).items()):
        if entry:
            parts += varint(document - before), entry
            before = document
    return b"".join([*parts, data[at:]])


def _entries(data: bytes) -> Iterator[tuple[int, int, int]]:
    """Each document, and where its length and places start and end."""
    document = end = 0
    while end < len(data):
        step, start = read_varint(data, end)
        size, end = read_varint(data, start)
        document, end = document + step, end + size
        yield document, start, end
