"""Works out the first and last commit of every file from a repository's log."""

import threading
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from posixpath import basename
from typing import NamedTuple

from site_builder.source.git_log import Commit
from site_builder.source.repository import Repository

_REMEMBERED_COMMITS = 4
_EMPTY_BLOBS = (
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
)


class Life(NamedTuple):
    first: int
    last: int
    blob: str
    """Empty once the file is deleted. It keeps its first commit if it is restored."""


Lives = dict[str, Life]
"""By tree path."""


class FileTimes:
    """Keeps the log that it has read, and asks git only for newer commits. Threads may share one."""

    def __init__(self, root: Path) -> None:
        self._repository = Repository(root)
        self._log: dict[str, Commit] = {}
        self._recent: dict[str, Lives] = {}
        self._lock = threading.Lock()

    def at(self, commit: str) -> Mapping[str, Life]:
        with self._lock:
            if commit not in self._log:
                self._log |= self._repository.commits(commit, known=self._recent)
            lives = self._recent.pop(commit) if commit in self._recent else self._replay(commit)
            self._recent = dict([*self._recent.items(), (commit, lives)][-_REMEMBERED_COMMITS:])
            return lives

    def _replay(self, tip: str) -> Lives:
        order = self._parents_first(tip)
        children = Counter(parent for commit in order for parent in self._log[commit].parents)
        states = dict(self._recent)
        for commit in order:
            parents = self._log[commit].parents
            before = [states[parent] for parent in parents] or [{}]
            children.subtract(parents)
            for parent in parents:
                if not children[parent]:
                    states.pop(parent, None)
            # A parent's state is copied only where history forks, which keeps a long history cheap.
            is_shared = parents and (children[parents[0]] or parents[0] in self._recent)
            states[commit] = dict(before[0]) if is_shared else before[0]
            _apply(self._log[commit], states[commit], before[1:])
        return states[tip]

    def _parents_first(self, tip: str) -> list[str]:
        """The commits that lead to `tip` from those whose state is known."""
        order, seen = [], {tip, *self._recent}
        stack = [(tip, iter(self._log[tip].parents))]
        while stack:
            parent = next((each for each in stack[-1][1] if each not in seen), None)
            if parent is None:
                order.append(stack.pop()[0])
            else:
                seen.add(parent)
                stack.append((parent, iter(self._log[parent].parents)))
        return order


def _apply(commit: Commit, lives: Lives, merged: list[Lives]) -> None:
    """Turns the state of the commit's first parent into its own."""
    moved = {new: lives.pop(old) for old, new in list(_renames(commit, lives))}
    for path, blob in commit.blobs.items():
        earlier = moved.get(path) or lives.get(path)
        theirs = [other[path] for other in merged if path in other]
        # A merge that took a file whole from another parent did not change it: that parent's history did.
        if taken := next((life for life in theirs if life.blob == blob), None):
            lives[path] = taken
        elif earlier or blob:
            first = min((life.first for life in (earlier, *theirs) if life), default=commit.time)
            lives[path] = Life(first, commit.time, blob)


def _renames(commit: Commit, lives: Lives) -> Iterator[tuple[str, str]]:
    """Old and new path of each file that moved unchanged. Unlike git's own pairing, this reads no blob."""
    deleted = sorted(path for path, blob in commit.blobs.items() if not blob and path in lives)
    if not deleted:
        return
    added = sorted(path for path, blob in commit.blobs.items() if blob and not (path in lives and lives[path].blob))
    for by_name in (True, False):
        sources = defaultdict(list)
        for path in reversed(deleted):
            sources[lives[path].blob, basename(path) if by_name else ""].append(path)
        unpaired = []
        for path in added:
            blob = commit.blobs[path]
            # All empty files are alike, so only its name can show that one has moved.
            if (found := sources[blob, basename(path) if by_name else ""]) and (by_name or blob not in _EMPTY_BLOBS):
                yield found.pop(), path
            else:
                unpaired.append(path)
        added, deleted = unpaired, sorted(path for found in sources.values() for path in found)
