"""Tells which new files are old ones that moved. Neither a commit nor a snapshot records that."""

import posixpath
from collections.abc import Mapping
from functools import cache

from reader_service.documents.likeness import ALIKE, likeness, pairs_of_words
from site_builder.diagnostics import Refused
from site_builder.media import kind
from site_builder.source.encoding import decode

Moves = Mapping[str, str]
"""From each new path to the former one."""


def find_moves(gone: Mapping[str, bytes], arrived: Mapping[str, bytes]) -> dict[str, str]:
    """A file moved if its bytes are the same, and a note also if half of its words are, or its name is."""
    words = cache(_words)
    by_data: dict[bytes, list[str]] = {}
    for path, data in gone.items():
        by_data.setdefault(data, []).append(path)
    notes, moves = [path for path in gone if kind(path) == "note"], {}
    for path, data in arrived.items():
        name = posixpath.basename(path)
        scores = dict.fromkeys(by_data.get(data, ()), 1.0)
        if not scores and kind(path) == "note":
            scores = {old: likeness(words(data), words(gone[old])) for old in notes}
            scores = {old: score for old, score in scores.items() if score >= ALIKE or posixpath.basename(old) == name}
        if scores:
            moves[path] = max((score, posixpath.basename(old) == name, old) for old, score in scores.items())[2]
    return moves


def _words(data: bytes) -> frozenset[tuple[str, str]]:
    try:
        return pairs_of_words(decode(data).text)
    except Refused:
        return frozenset()
