"""Reads what `git log` says of each commit, as it arrives."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

FORMAT = "--format=/%H %P"
"""No name starts with a slash, so that marks a commit."""


class Change(NamedTuple):
    commit: str
    parents: list[str]
    names: list[str]
    """The files that differ from the first parent."""


def changes(chunks: Iterable[bytes]) -> Iterator[Change]:
    change, pending = None, b""
    for chunk in chunks:
        *records, pending = (pending + chunk).split(b"\0")
        for record in map(os.fsdecode, records):
            if record.startswith("/"):
                if change:
                    yield change
                commit, *parents = record[1:].split()
                change = Change(commit, parents, [])
            elif change:
                change.names.append(record if change.names else record.removeprefix("\n"))
    if change:
        yield change
