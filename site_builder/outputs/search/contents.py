"""All that the site's index knows, and how it is brought from one snapshot to the next.

It depends on the documents alone, never on the order in which they came, so a warm build equals a cold one.
"""

import gzip
import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping

import msgspec
from msgspec import Struct

from site_builder.outputs.search.postings import Inverter, patched
from site_builder.outputs.search.shards import Shard, ShardedTable, compressed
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


class Indexed(Struct, array_like=True, gc=False):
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
    shards: list[Shard] = []
    """Each stem's postings under `=stem`, the lists of spellings, and the paths and tags under `/`."""


def updated(last: Contents, snapshot: Snapshot, urls: Mapping[str, str], progress: Progress) -> Contents:
    """Of the documents in `urls`. It reads only those that differ, and gives `last` itself if none does."""
    ids = _ids(urls)
    digests = {path: _digest(snapshot.documents[path], url) for path, url in urls.items()}
    same = {p: old for p, old in last.documents.items() if (old.id, old.digest) == (ids.get(p), digests.get(p))}
    if len(same) == len(urls) == len(last.documents) and last.shards:
        return last
    if len(same) < 0.9 * len(last.documents):  # To take many documents out costs more than to begin again.
        last, same = Contents(), {}

    removed, added, documents = Inverter(), Inverter(), dict(same)
    for old in sorted((old for path, old in last.documents.items() if path not in same), key=lambda old: old.id):
        removed.add(old.id, old.entry())
    waiting = sorted(urls.keys() - same.keys(), key=ids.__getitem__)
    for done, path in enumerate(waiting):
        progress("Indexing for search", done, len(waiting))
        document, number = snapshot.documents[path], ids[path]
        lengths = added.add(number, entry := entry_of(document, snapshot.html(document)))
        documents[path] = _indexed(number, digests[path], document.title, urls[path], entry, lengths)

    table = ShardedTable(last.shards)
    _patch_postings(table, removed.postings(), added.postings())
    _patch_spellings(table, removed.words(), added.words())
    if (listed := msgspec.json.encode([(p, snapshot.documents[p].tags) for p in sorted(urls)])) != table.get(b"/"):
        table.put(b"/", listed)
    return Contents(documents, table.shards())


def _patch_postings(table: ShardedTable, removed: Mapping[bytes, bytes], added: Mapping[bytes, bytes]) -> None:
    for stem in removed.keys() | added.keys():
        if (old := removed.get(stem, b"")) != (new := added.get(stem, b"")):
            table.put(b"=" + stem, patched(table.get(b"=" + stem), old, new))


def _patch_spellings(table: ShardedTable, removed: Counter[str], added: Counter[str]) -> None:
    """By their first two letters, and by their last two for a slip at the start. The commonest come first."""
    lists: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for word in removed.keys() | added.keys():
        if change := added.get(word, 0) - removed.get(word, 0):
            lists[f"<{word[:2]}"][word] = change
            if word.isalpha():
                lists[f">{word[-2:]}"][word] = change
    for key, counts in lists.items():
        for word, _, count in (line.partition(" ") for line in table.get(key.encode()).decode().split("\n") if line):
            counts[word] = counts.get(word, 0) + int(count)
        words = sorted(sorted(counts), key=counts.__getitem__, reverse=True)
        table.put(key.encode(), "\n".join([f"{word} {counts[word]}" for word in words if counts[word]]).encode())


def _indexed(number: int, digest: bytes, title: str, url: str, entry: Entry, lengths: list[int]) -> Indexed:
    passages = [(each.anchor, each.heading, each.text, each.embedded) for each in entry.passages]
    starts = range(0, len(passages) or 1, PASSAGES_A_FILE)
    excerpts = [compressed(msgspec.json.encode(Excerpt(url, title, passages[n : n + PASSAGES_A_FILE]))) for n in starts]
    return Indexed(number, digest, (entry.title, entry.aliases, entry.about), excerpts, lengths, entry.opening)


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
