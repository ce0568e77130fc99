"""Reads what `git log` says of each commit, as it arrives."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from site_builder.source.names import as_path

FORMAT = "--format=/%H %P"
"""No name starts with a slash, so that marks a commit."""
TIMED_FORMAT = "--format=/%ct %H %P"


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


class Commit(NamedTuple):
    parents: list[str]
    time: int
    """The committer's, in seconds since 1970."""
    blobs: dict[str, str]
    """By tree path, what each file that differs from the first parent now holds. Empty for a deleted one."""


def commits(log: bytes) -> dict[str, Commit]:
    """By id, from the output of `--raw -z` with TIMED_FORMAT."""
    found, blobs = {}, dict[str, str]()
    records = iter(os.fsdecode(log).split("\0")[:-1])
    for record in records:
        if record.startswith("/"):
            time, commit, *parents = record[1:].rstrip().split(" ")
            blobs = {}
            found[commit] = Commit(parents, int(time) if time.isdigit() else 0, blobs)
        else:
            *_, blob, status = record.split()
            path = as_path(next(records))
            # A name that only changes its Unicode form is deleted and added under one path.
            blobs[path] = blobs.get(path, "") if status == "D" else blob
    return found
