"""An entry as the service's index keeps it: its text is searched whole, and few of its passages are decoded."""

from itertools import accumulate

import msgspec
from msgspec import Raw, Struct

from site_builder.snapshot.search.fields import Entry
from site_builder.snapshot.search.passages import Passage


class PackedEntry(Struct, frozen=True, array_like=True, gc=False):
    names: tuple[str, str, str]
    folded: bytes
    """Each passage's folded heading and text, in UTF-8. Each ends in a line break, which folded text never has."""
    starts: list[int]
    """Where each of those begins, two for a passage, and then where the last one ends."""
    shown: list[Raw]
    """Each passage's anchor, heading and text."""
    embedded: list[int]
    """The places of the passages that are."""
    opening: int
    """The place of the first passage that has text."""

    def passage(self, place: int) -> Passage:
        first, second, end = self.starts[2 * place : 2 * place + 3]
        anchor, heading, text = _decode_shown(self.shown[place])
        folded_heading, folded = self.folded[first : second - 1].decode(), self.folded[second : end - 1].decode()
        return Passage(anchor, heading, text, folded_heading, folded, place in self.embedded)

    def entry(self) -> Entry:
        return Entry(*self.names, list(map(self.passage, range(len(self.shown)))))


def pack(entry: Entry) -> bytes:
    passages, encode = entry.passages, msgspec.msgpack.encode
    lines = [f"{text}\n".encode() for each in passages for text in (each.folded_heading, each.folded)]
    packed = PackedEntry(
        (entry.title, entry.aliases, entry.about),
        b"".join(lines),
        list(accumulate(map(len, lines), initial=0)),
        [Raw(encode((each.anchor, each.heading, each.text))) for each in passages],
        [place for place, each in enumerate(passages) if each.embedded],
        entry.opening,
    )
    return encode(packed)


unpack = msgspec.msgpack.Decoder(PackedEntry).decode
_decode_shown = msgspec.msgpack.Decoder(tuple[str, str, str]).decode
