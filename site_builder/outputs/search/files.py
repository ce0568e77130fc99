"""The names of the index's files, and the root that leads a browser to the others."""

from collections.abc import Iterator

import msgspec

from site_builder.outputs.search.contents import PASSAGES_A_FILE, Contents
from site_builder.outputs.search.shards import Packed
from site_builder.snapshot.search.fields import TABLE_WEIGHTS, Column
from site_builder.snapshot.search.stop_words import ENGLISH, PARTICLES, QUESTION_WORDS

FORMAT = 1
"""search-index.js has the same number. Raise both with any change to the files or to how text becomes tokens."""


def files_of(contents: Contents) -> Iterator[tuple[str, bytes]]:
    for number, shard in enumerate(contents.shards):
        yield f"shards/{number}-{shard.file.hash}.bin", shard.file.data
        for value in shard.apart.values():
            yield f"shards/value-{value.hash}.bin", value.data
    for each in contents.documents.values():
        for number, data in enumerate(each.excerpts):
            yield f"excerpts/{each.id}-{number}-{_version(each.digest)}.bin", data
    root = Packed.of(_root(contents))
    yield f"root-{root.hash}.bin", root.data
    yield "index.json", msgspec.json.encode({"format": FORMAT, "root": root.hash})


def _root(contents: Contents) -> bytes:
    documents = [contents.documents[path] for path in sorted(contents.documents)]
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
        "shards": "".join(shard.file.hash for shard in contents.shards),
    }
    return msgspec.json.encode(root)


def _version(digest: bytes) -> str:
    return digest[:2].hex()
