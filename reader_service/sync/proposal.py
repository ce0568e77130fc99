"""Follows `push_branch` where it is proposed for review, and then squashed or rebased into upstream.

Where it is in doubt whether that happened, it says no: the worst is then a clash to settle, and no words are lost.
"""

import os
from contextlib import suppress
from typing import NamedTuple

from reader_service.sync.push import PUSHED
from reader_service.sync.remote import NAME, Remote
from reader_service.sync.remote_failure import RemoteFailure
from reader_service.sync.resemblance import Comparer, Resemblance
from reader_service.sync.upstream import Upstream, commits_beyond, contains, fetch_options, merge_base
from site_builder.source.repository import Repository

_MOST_COMMITS = 100
"""Of each side, the newest so many are compared."""


class Proposal(NamedTuple):
    absorbed: str | None = None
    """The newest pushed commit whose changes upstream has just taken under other ids."""
    is_gone: bool = False
    """The branch is deleted, or holds nothing that upstream lacks."""
    reviewed: str | None = None
    """The branch's tip, if others made it and upstream has taken its changes. A push has to build on it."""


def look_at_proposal(upstream: Upstream, ours: str, theirs: str) -> Proposal:
    """May wait for the network, so not under the workspace lock."""
    repository = upstream.repository
    if not upstream.checkout.workspace.config.sync.push_branch:
        return Proposal()
    if not commits_beyond(repository, PUSHED, theirs, upstream.followed, upstream.returned):
        return Proposal()
    tip, is_gone = None, False
    with suppress(RemoteFailure):  # The push says why.
        tip = _fetch_branch(upstream)
        is_gone = tip is None or contains(repository, theirs, tip)
    search = _Search(upstream, ours, theirs)
    seen = repository.commit(upstream.proposed)
    reviewed = seen if seen and not contains(repository, ours, seen) and search.holds_whole(seen) else None
    if reviewed:
        repository.run("update-ref", upstream.reviewed, reviewed)
    is_current = not is_gone and tip == repository.commit(upstream.reviewed)
    return Proposal(search.absorbed(is_gone, reviewed), is_gone, tip if is_current else None)


def _fetch_branch(upstream: Upstream) -> str | None:
    remote = Remote.configured(upstream.checkout, upstream.repository, push=True)
    ref = f"refs/heads/{upstream.checkout.workspace.config.sync.push_branch}"
    tips = dict(line.split("\t")[::-1] for line in remote.run("ls-remote", NAME, ref).splitlines())
    if ref not in tips:
        return None
    if tips[ref] != upstream.repository.commit(upstream.proposed):
        remote.run("fetch", *fetch_options(remote), "--update-shallow", NAME, f"+{ref}:{upstream.proposed}")
    return upstream.repository.commit(upstream.proposed)


class _Search:
    def __init__(self, upstream: Upstream, ours: str, theirs: str) -> None:
        self._repository = repository = upstream.repository
        self._theirs, self._comparer = theirs, Comparer(repository)
        taken = (theirs, upstream.followed, upstream.returned, upstream.absorbed)
        walk = ("rev-list", "--first-parent", "--parents", "--ignore-missing", f"-{_MOST_COMMITS}")
        pushed = merge_base(repository, PUSHED, ours) or theirs
        lines = repository.run(*walk, pushed, "--not", *taken, "--").decode().splitlines()
        self._pushed = [line.split() for line in lines]
        self._arrivals = _touching(repository, theirs, ours, self._pushed)

    def holds_whole(self, commit: str) -> bool:
        return any(found.is_whole for found in self._whole(commit, self._arrivals).values())

    def absorbed(self, is_gone: bool, reviewed: str | None) -> str | None:
        newest = None
        for commit, *parents in self._pushed if self._arrivals else ():
            newest = newest or commit  # The merges after a commit add nothing of their own.
            if reviewed and contains(self._repository, reviewed, commit):
                return commit
            if len(parents) == 1:
                if self._is_absorbed(newest, commit, parents[0], is_gone):
                    return newest
                newest = None
        return None

    def _is_absorbed(self, tip: str, last: str, parent: str, is_gone: bool) -> bool:
        """The last commit must show by itself, since it may have been pushed after the branch was merged.

        Where a reviewer may have changed words, one sign is not enough: a colleague's own edit can give it too.
        What upstream left untouched is never given up on a guess, since nobody may have seen it.
        """
        steps = self._comparer.compare(parent, last, self._arrivals)
        named = {other for other, step in steps.items() if step.touches_all and self._names(other, last)}
        likely = [other for other, step in steps.items() if step.is_half or step.is_reworded or other in named]
        return any(
            whole.is_whole
            or (whole.is_reworded and (is_gone or whole.is_half))
            or (other in named and (is_gone or whole.touches_all))
            for other, whole in self._whole(tip, likely).items()
        )

    def _whole(self, commit: str, others: list[str]) -> dict[str, Resemblance]:
        base = merge_base(self._repository, commit, self._theirs) if others else None
        return self._comparer.compare(base, commit, others) if base else {}

    def _names(self, other: str, commit: str) -> bool:
        """By its id, as git's squash does, or by its subject and author, as a forge's squash and any rebase do."""
        author, _, message = _described(self._repository, commit)
        their_author, committer, theirs = _described(self._repository, other)
        is_credited = committer != author and (their_author == author or f"<{author}>" in theirs)
        return commit in theirs or (is_credited and message.partition("\n")[0] in theirs)


def _touching(repository: Repository, theirs: str, ours: str, pushed: list[list[str]]) -> list[str]:
    """Upstream's new commits that change a file which the pushed ones changed."""
    if not pushed or contains(repository, ours, theirs):
        return []
    steps = "".join(f"{commit}\n" for commit, *parents in pushed if len(parents) == 1).encode()
    listing = ("diff-tree", "--stdin", "-r", "-z", "--name-only", "--no-commit-id", "--no-renames")
    names = {name for name in repository.run(*listing, stdin=steps).split(b"\0") if name and b"\n" not in name}
    request = b"\n".join([theirs.encode(), f"^{ours}".encode(), b"--", *names, b""])
    return repository.run("rev-list", f"-{_MOST_COMMITS}", "--stdin", stdin=request).decode().split() if names else []


def _described(repository: Repository, commit: str) -> list[str]:
    """The author's address, the committer's, and the message."""
    found = repository.run("log", "-1", "--no-show-signature", "--format=%ae%n%ce%n%B", commit, "--")
    return os.fsdecode(found).split("\n", 2)
