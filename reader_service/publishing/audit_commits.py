"""Reads from git who wrote the commits that a publish brings, and why."""

import os
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec.structs import replace

from reader_service.publishing.audit import MOST_COMMITS, RecordedCommit
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.commits import PRESSMARK
from site_builder.source.repository import NAMES_ONLY, PLAIN_LOG, Repository

_MOST_READ = 10_000
_MESSAGE_CHARACTERS, _NAME_CHARACTERS, _ADDRESS_CHARACTERS, _MOST_AUTHORS = 2_000, 100, 254, 20
_FORMAT = "--format=/%H %P%x00%at%x00%aN%x00%ae%x00%ce%x00%B"
"""No file's name starts with a slash, so that marks a commit."""
_CO_AUTHOR = re.compile(r"^co-authored-by:([^<\n]*)<?([^>\n]*).*\n?", re.IGNORECASE | re.MULTILINE)
_TAKEN_FROM = re.compile(r"^Upstream: ([0-9a-f]{40,64})\.\.([0-9a-f]{40,64})$", re.MULTILINE)
"""While a clash waits, upstream's other changes are copied into commits that end with this, and not merged."""


class _Logged(NamedTuple):
    id: str
    parents: list[str]
    time: str
    author: str
    email: str
    committer_email: str
    message: str
    names: list[str]


def commits_between(copy: WorkingCopy, old: str | None, new: str) -> list[RecordedCommit]:
    """Newest first, without Pressmark's own. Without `old`, the whole history."""
    repository = copy.repository
    logged = _log(repository, old, new)
    for made in [commit for commit in logged if commit.committer_email == PRESSMARK.email]:
        for since, until in _TAKEN_FROM.findall(made.message):
            logged += _log(repository, since, until)
    written = {commit.id: commit for commit in logged if commit.email != PRESSMARK.email}
    if any(not commit.parents for commit in written.values()) and repository.is_shallow():
        # Where a shallow history ends, one commit seems to have written every file.
        written = {commit.id: commit for commit in written.values() if commit.parents}
    settled = _settled(repository, [commit.id for commit in written.values() if len(commit.parents) > 1])
    return [_recorded(copy, commit, settled.get(commit.id, commit.names)) for commit in written.values()]


def within_limit(commits: list[RecordedCommit]) -> list[RecordedCommit]:
    """The newest, and beyond those the newest of each note, so that its version still has an author."""
    kept, told = [], set[str]()
    for place, commit in enumerate(commits):
        notes = {file for file in commit.files if file.endswith(".md")}
        if place < MOST_COMMITS or not notes <= told:
            kept.append(commit)
            told |= notes
    return kept if len(kept) == len(commits) else [*kept[:-1], replace(kept[-1], is_cut=True)]


def _log(repository: Repository, old: str | None, new: str) -> list[_Logged]:
    walk = (f"--max-count={_MOST_READ}", "--date-order", "--ignore-missing", new, *([f"^{old}"] if old else []))
    form = (_FORMAT, "--diff-merges=first-parent", "--root", *PLAIN_LOG, *NAMES_ONLY)
    return list(_parse(repository.run("log", *form, *walk, "--")))


def _settled(repository: Repository, merges: list[str]) -> dict[str, list[str]]:
    """By merge, the files that it has as none of its parents does."""
    if not merges:
        return {}
    form = (_FORMAT, "--diff-merges=combined", *PLAIN_LOG, *NAMES_ONLY)
    log = repository.run("log", *form, "--no-walk", "--stdin", stdin="\n".join(merges).encode())
    return {commit.id: commit.names for commit in _parse(log)}


def _parse(log: bytes) -> Iterator[_Logged]:
    records, commit = iter(log.split(b"\0")), None
    for record in records:
        if record.startswith(b"/"):
            if commit:
                yield commit
            commit_id, *parents = record[1:].decode().split()
            time, author, email, committer, message = (next(records).decode(errors="replace") for _ in range(5))
            commit = _Logged(commit_id, parents, time, author, email, committer, message, [])
        elif commit and (name := record if commit.names else record.removeprefix(b"\n")):
            commit.names.append(os.fsdecode(name))
    if commit:
        yield commit


def _recorded(copy: WorkingCopy, commit: _Logged, own: list[str]) -> RecordedCommit:
    message = commit.message.replace("\r\n", "\n")
    addresses: dict[str, str] = {}
    for name, address in ((commit.author, commit.email), *_CO_AUTHOR.findall(message)):
        if name.strip() and len(addresses) < _MOST_AUTHORS:
            addresses.setdefault(name.strip()[:_NAME_CHARACTERS], address.strip()[:_ADDRESS_CHARACTERS])
    message = _TAKEN_FROM.sub("", _CO_AUTHOR.sub("", message)).strip()
    return RecordedCommit(
        revision=commit.id,
        authored_at=_moment(commit.time),
        authors=list(addresses),
        message=message if len(message) <= _MESSAGE_CHARACTERS else f"{message[:_MESSAGE_CHARACTERS]}…",
        files=[copy.workspace_path(name) for name in own],
        merged=[copy.workspace_path(name) for name in sorted(set(commit.names).difference(own))],
        addresses=addresses,
    )


def _moment(seconds: str) -> datetime:
    """An author's date can be anything, and must not stop a publish."""
    try:
        return datetime.fromtimestamp(int(seconds), UTC)
    except (ValueError, OverflowError, OSError):
        return datetime.fromtimestamp(0, UTC)
