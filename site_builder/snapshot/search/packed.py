"""An entry as the service's index keeps it: its text is searched whole, and few of its passages are decoded."""

from itertools import accumulate

import msgspec
from msgspec import Raw, Struct

from site_builder.snapshot.search.fields import Entry
from site_builder.snapshot.search.passages import Passage
from site_builder.snapshot.search.text import folded_lengths


class Unpacked(Struct, array_like=True, gc=False):
    """A passage."""

    anchor: str
    heading: str
    text: str
    embedded: bool
    folded_lengths: bytes
    folded_heading: str = ""
    folded: str = ""


class PackedEntry(Struct, frozen=True, array_like=True, gc=False):
    names: tuple[str, str, str]
    folded: bytes
    """Each passage's folded heading and text, in UTF-8. Each ends in a line break, which folded text never has."""
    starts: list[int]
    """Where each of those begins, two for a passage, and then where the last one ends."""
    shown: list[Raw]
    """Each passage as an Unpacked, without what is folded."""
    embedded: list[int]
    """The places of the passages that are."""
    opening: int
    """The place of the first passage that has text."""

    def passage(self, place: int) -> Unpacked:
        first, second, end = self.starts[2 * place : 2 * place + 3]
        passage = _decode_shown(self.shown[place])
        passage.folded_heading = self.folded[first : second - 1].decode()
        passage.folded = self.folded[second : end - 1].decode()
        return passage

    def entry(self) -> Entry:
        passages = [
            Passage(each.anchor, each.heading, each.text, each.folded_heading, each.folded, each.embedded)
            for each in map(self.passage, range(len(self.shown)))
        ]
        return Entry(*self.names, passages)


def pack(entry: Entry) -> bytes:
    passages, encode = entry.passages, msgspec.msgpack.encode
    lines = [f"{text}\n".encode() for each in passages for text in (each.folded_heading, each.folded)]
    packed = PackedEntry(
        (entry.title, entry.aliases, entry.about),
        b"".join(lines),
        list(accumulate(map(len, lines), initial=0)),
        [Raw(encode(_shown(each))) for each in passages],
        [place for place, each in enumerate(passages) if each.embedded],
        entry.opening,
    )
    return encode(packed)


def _shown(each: Passage) -> tuple[str, str, str, bool, bytes]:
    return each.anchor, each.heading, each.text, each.embedded, folded_lengths(each.text, each.folded)


unpack = msgspec.msgpack.Decoder(PackedEntry).decode
_decode_shown = msgspec.msgpack.Decoder(Unpacked).decode
