"""Joins the indexes of a site's parts into what Pagefind would have made of the whole, but for the pages' order.

Pagefind's browser script can search several indexes, but it would fetch from each and rank each by its own statistics.
The files' layout is not a published one, so only that of the release which the tests have seen is read.
"""

import gzip
import hashlib
import json
import zlib
from collections.abc import Sequence
from itertools import accumulate

import cbor2
from msgspec import Struct

from site_builder.outputs.search.postings import Spelling, chunks_of, spellings_in
from site_builder.outputs.search.protocol import Files

RELEASE = "1.5.2"
_FILTERS_SORTS_AND_FIELDS: list[list[str]] = [[], [], ["title"]]
"""The pages that Pagefind gets have nothing else."""
_ENTRY = "pagefind-entry.json"
_SIGNATURE = b"pagefind_dcd"
_COMPRESSION = 4
"""The best would take six times as long, to save 4%."""
_GZIP = 31


class Part(Struct):
    files: Files
    """Those that the whole index has too: the scripts, and a fragment with each page's text."""
    pages: list[tuple[str, int]]
    """Each page's fragment, and its number of words."""
    spellings: list[Spelling]


def read_part(index: Files, language: str) -> Part:
    entry = json.loads(index[_ENTRY])
    if not entry["languages"]:  # These pages have no word.
        return Part({}, [], [])
    _, listed, chunks, *_ = cbor2.loads(_unpacked(index[_meta_file(entry["languages"][language]["hash"])]))
    files = {name: content for name, content in index.items() if "/" not in name and not name.endswith(".pf_meta")}
    pages = []
    for short_name, words in listed:
        # Pagefind's names are so short that two parts might choose the same.
        fragment = index[_fragment_file(short_name)]
        name = _name(language, fragment)
        files[_fragment_file(name)] = fragment
        pages.append((name, words))
    spellings = [each for *_, name in chunks for each in spellings_in(_unpacked(index[_chunk_file(name)]))]
    return Part(files, pages, spellings)


def join(parts: Sequence[Part], language: str) -> Files:
    files = {name: content for part in parts for name, content in part.files.items()}
    pages = [page for part in parts for page in part.pages]
    if not pages:
        return {}
    before = accumulate((len(part.pages) for part in parts), initial=0)
    chunks = []
    for first, last, chunk in chunks_of(zip(before, (part.spellings for part in parts), strict=False)):
        name = _name(language, chunk)
        files[_chunk_file(name)] = _packed(chunk)
        chunks.append((first, last, name))
    meta = cbor2.dumps([RELEASE, pages, chunks, *_FILTERS_SORTS_AND_FIELDS])
    name = _name(language, meta)
    entry = json.loads(files[_ENTRY])
    entry["languages"][language] |= {"hash": name, "page_count": len(pages)}
    return files | {_meta_file(name): _packed(meta), _ENTRY: json.dumps(entry, separators=(",", ":")).encode()}


def _name(language: str, content: bytes) -> str:
    return f"{language}_{hashlib.sha256(content).hexdigest()[:14]}"


def _meta_file(name: str) -> str:
    return f"pagefind.{name}.pf_meta"


def _chunk_file(name: str) -> str:
    return f"index/{name}.pf_index"


def _fragment_file(name: str) -> str:
    return f"fragment/{name}.pf_fragment"


def _unpacked(content: bytes) -> bytes:
    return gzip.decompress(content).removeprefix(_SIGNATURE)


def _packed(content: bytes) -> bytes:
    return zlib.compress(_SIGNATURE + content, _COMPRESSION, _GZIP)
