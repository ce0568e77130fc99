"""All that the site's index knows, and how it is brought from one snapshot to the next.

It depends on the documents alone, never on the order in which they came, so a warm build equals a cold one.
"""

import gzip
import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping

import msgspec
from msgspec import Struct

from site_builder.outputs.search.postings import Analyser, Postings, patched
from site_builder.progress import Progress
from site_builder.snapshot.model import Document, Snapshot
from site_builder.snapshot.search.fields import Entry, digest_of, entry_of
from site_builder.snapshot.search.passages import Passage

PASSAGES_A_FILE = 8
_IDS_A_DOCUMENT = 4
"""At least. With room to spare, a new document seldom takes another's id."""


class Excerpt(Struct, array_like=True):
    """What a result shows, so that one small file serves it."""

    url: str
    title: str
    passages: list[tuple[str, str, str, bool]]
    """Anchor, heading, text, and whether it is embedded."""


class Indexed(Struct, array_like=True):
    id: int
    digest: bytes
    """Of what its entry is made from, and its URL."""
    names: tuple[str, str, str]
    excerpts: list[bytes]
    """Compressed. With `names`, they give its entry again."""
    lengths: list[int]
    opening: int
    """The first passage that has text."""

    def entry(self) -> Entry:
        excerpts = (msgspec.json.decode(gzip.decompress(data), type=Excerpt) for data in self.excerpts)
        return Entry(*self.names, [Passage.of(*each) for excerpt in excerpts for each in excerpt.passages])


class Contents(Struct):
    documents: dict[str, Indexed] = {}
    """By path."""
    postings: dict[bytes, bytes] = {}
    """By stem."""
    words: dict[str, int] = {}
    """How many documents hold each spelling."""


def compressed(data: bytes) -> bytes:
    """Many hosts compress nothing themselves."""
    return gzip.compress(data, compresslevel=6, mtime=0)


def updated(last: Contents, snapshot: Snapshot, urls: Mapping[str, str], progress: Progress) -> Contents:
    """Of the documents in `urls`. It reads only those that differ, and gives `last` itself if none does."""
    ids = _ids(urls)
    digests = {path: _digest(snapshot.documents[path], url) for path, url in urls.items()}
    same = {p: old for p, old in last.documents.items() if (old.id, old.digest) == (ids.get(p), digests.get(p))}
    if len(same) == len(urls) == len(last.documents):
        return last
    if len(same) < 0.9 * len(last.documents):  # To take many documents out costs more than to begin again.
        last, same = Contents(), {}

    analyser, words = Analyser(), Counter(last.words)
    changes: defaultdict[bytes, dict[int, bytes]] = defaultdict(dict)
    before: dict[int, dict[bytes, bytes]] = {}
    for old in (old for path, old in last.documents.items() if path not in same):
        analysed = analyser.analyse(old.entry())
        before[old.id] = analysed.places
        words.subtract(analysed.words)
        for stem in analysed.places:
            changes[stem][old.id] = b""

    documents = dict(same)
    fresh: defaultdict[bytes, Postings] = defaultdict(Postings)
    waiting = sorted(urls.keys() - same.keys(), key=ids.__getitem__)
    for done, path in enumerate(waiting):
        progress("Indexing for search", done, len(waiting))
        document, number = snapshot.documents[path], ids[path]
        analysed = analyser.analyse(entry := entry_of(document, snapshot.html(document)))
        documents[path] = _indexed(number, digests[path], document.title, urls[path], entry, analysed.lengths)
        words.update(analysed.words)
        for stem, places in analysed.places.items():
            if stem not in last.postings:
                fresh[stem].add(number, places)
            elif before.get(number, {}).get(stem) == places:
                del changes[stem][number]
            else:
                changes[stem][number] = places

    postings = last.postings | {stem: bytes(each.data) for stem, each in fresh.items()}
    postings |= {stem: patched(postings[stem], each) for stem, each in changes.items() if each}
    return Contents(documents, {stem: data for stem, data in postings.items() if data}, dict(+words))


def _indexed(number: int, digest: bytes, title: str, url: str, entry: Entry, lengths: list[int]) -> Indexed:
    passages = [(each.anchor, each.heading, each.text, each.embedded) for each in entry.passages]
    starts = range(0, len(passages) or 1, PASSAGES_A_FILE)
    excerpts = [compressed(msgspec.json.encode(Excerpt(url, title, passages[n : n + PASSAGES_A_FILE]))) for n in starts]
    opening = next((place for place, each in enumerate(entry.passages) if each.text), 0)
    return Indexed(number, digest, (entry.title, entry.aliases, entry.about), excerpts, lengths, opening)


def _digest(document: Document, url: str) -> bytes:
    return hashlib.sha256(digest_of(document) + url.encode()).digest()


def _ids(paths: Mapping[str, object]) -> dict[str, int]:
    """From a hash of the path, so that a document keeps its id when others come and go."""
    size = 1 << (len(paths) * _IDS_A_DOCUMENT).bit_length()
    taken: dict[int, str] = {}
    for path in sorted(paths):
        number = int.from_bytes(hashlib.sha256(path.encode()).digest()[:4]) % size
        while number in taken:
            number = (number + 1) % size
        taken[number] = path
    return {path: number for number, path in taken.items()}
