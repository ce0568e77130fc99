"""Cuts the index into files that are small enough to fetch for one query.

Every file but `index.json` has a hash of its content in its name, so a browser never joins files of two builds.
"""

import hashlib
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import msgspec

from site_builder.outputs.search.contents import PASSAGES_A_FILE, Contents, compressed
from site_builder.outputs.search.postings import varint
from site_builder.snapshot.search.fields import TABLE_WEIGHTS, Column
from site_builder.snapshot.search.stop_words import ENGLISH, PARTICLES, QUESTION_WORDS

FORMAT = 1
"""search-index.js has the same number. Raise both with any change to the files or to how text becomes tokens."""

_SHARD_BYTES = 3000
"""The most that a shard holds on average."""
_LONGEST_VALUE = 700
"""A longer one gets a file of its own, so that a rare word does not bring a common one along."""
# A word and its completions mostly share these first characters, and so a shard.
_KEY_START = re.compile(rb"(?:[^\x80-\xbf][\x80-\xbf]*){1,5}")


class Shards:
    def __init__(self, last: Mapping[str, bytes]) -> None:
        """Files of the `last` build are not compressed again."""
        self._last = last
        self.files: dict[str, bytes] = {}

    def fill(self, contents: Contents, tags: Mapping[str, Iterable[str]]) -> None:
        """`tags` are by path."""
        paths = sorted(contents.documents)
        documents = [contents.documents[path] for path in paths]
        values = {b"=" + stem: data for stem, data in contents.postings.items()} | dict(_spellings(contents.words))
        values[b"/"] = msgspec.json.encode([(path, list(tags[path])) for path in paths])
        root = {
            "tables": list(TABLE_WEIGHTS.items()),
            "columns": [(column.name, column.value[0], column.value[2]) for column in Column],
            "stopWords": sorted(ENGLISH),
            "particles": sorted(PARTICLES),
            "questionWords": QUESTION_WORDS.pattern,
            "passagesAFile": PASSAGES_A_FILE,
            # Lists of like values compress best. The documents are in the order of their paths, which settles ties.
            "ids": [each.id for each in documents],
            "versions": "".join(_version(each.digest) for each in documents),
            "openings": [each.opening for each in documents],
            "lengths": list(zip(*(each.lengths for each in documents), strict=True)),
            "shards": "".join(self._shards(values)),
        }
        name = self._add("root", msgspec.json.encode(root))
        self.files["index.json"] = msgspec.json.encode({"format": FORMAT, "root": name})

    def _shards(self, values: Mapping[bytes, bytes]) -> Iterator[str]:
        """Each is a series of keys and values, with their lengths. A value that is apart is its file's hash."""
        records = {key: self._record(key, value) for key, value in values.items()}
        count = 1 << (sum(map(len, records.values())) // _SHARD_BYTES).bit_length()
        shards: list[list[bytes]] = [[] for _ in range(count)]
        for key in sorted(records):
            start = _KEY_START.match(key)
            assert start
            shards[zlib.crc32(start[0]) % count].append(records[key])
        return (self._add(f"shards/{number}", b"".join(shard)) for number, shard in enumerate(shards))

    def _record(self, key: bytes, value: bytes) -> bytes:
        if is_apart := len(value) > _LONGEST_VALUE:
            value = self._add("shards/value", value, digits=16).encode()
        return varint(len(key)) + key + varint(2 * len(value) + is_apart) + value

    def _add(self, stem: str, content: bytes, digits: int = 6) -> str:
        """Gives the hash in its name."""
        digest = hashlib.sha256(content).hexdigest()
        name = f"{stem}-{digest[:digits]}.bin"
        known = self._last.get(name)
        # So short a hash may one day be that of other content. A gzip file ends with its content's checksum and size.
        is_same = known and known[-8:-4] == zlib.crc32(content).to_bytes(4, "little")
        self.files[name] = known if known and is_same else compressed(content)
        return digest[:digits]


def excerpt_files(contents: Contents) -> Iterator[tuple[str, bytes]]:
    for each in contents.documents.values():
        for number, data in enumerate(each.excerpts):
            yield f"excerpts/{each.id}-{number}-{_version(each.digest)}.bin", data


def _version(digest: bytes) -> str:
    return digest[:2].hex()


def _spellings(words: Mapping[str, int]) -> Iterator[tuple[bytes, bytes]]:
    """By their first two letters, and by their last two for a slip at the start. The commonest come first."""
    lists: defaultdict[str, list[str]] = defaultdict(list)
    for word in sorted(sorted(words), key=words.__getitem__, reverse=True):
        lists[f"<{word[:2]}"].append(line := f"{word} {words[word]}")
        if word.isalpha():
            lists[f">{word[-2:]}"].append(line)
    return ((key.encode(), "\n".join(lines).encode()) for key, lines in lists.items())
