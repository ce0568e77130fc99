"""Sends the working copy's commits to `[sync] push_branch`, if it may. Never by force."""

import os
import re
from typing import NamedTuple

from reader_service.sync.public_commits import first_secret
from reader_service.sync.remote import NAME, Remote, common_dir
from reader_service.sync.remote_failure import RemoteFailure
from reader_service.sync.upstream import Upstream, commits_beyond, contains
from reader_service.working_copy.checkout import Checkout
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.lfs import lfs_objects_in
from site_builder.diagnostics import Diagnostic, Refused, error, warning
from site_builder.snapshot.names import short

PUSHED = "refs/pressmark/pushed"
IS_CHECKOUT = "the remote is your checkout"
PUSH_REFUSED = "push_refused"
_BEHIND = re.compile(r"\[rejected\] .* \((?:non-fast-forward|fetch first)\)")


class Push(NamedTuple):
    sent: bool = False
    warnings: tuple[Diagnostic, ...] = ()


def push(checkout: Checkout, copy: WorkingCopy, commit: str) -> Push:
    """May wait for the network, so never call it under the workspace lock."""
    branch = checkout.workspace.config.sync.push_branch
    if not branch:
        return Push()
    remote = Remote.configured(checkout, copy.repository, push=True)
    if _is_checkout(remote, checkout):
        return _withheld(f"{IS_CHECKOUT}, which is never written. Set [sync] remote to a shared repository.")
    try:
        return _push(checkout, copy, remote, commit, f"refs/heads/{branch}")
    except RemoteFailure as failure:
        message = f"Readers have the new snapshot, but the push failed: {_explained(failure, branch)}"
        raise Refused(error(PUSH_REFUSED, message)) from None


def has_unpushed(checkout: Checkout, copy: WorkingCopy) -> bool:
    """Whether the working copy has commits that were neither pushed nor seen upstream."""
    upstream = Upstream(checkout, copy.repository)
    return bool(commits_beyond(copy.repository, "HEAD", upstream.fetched, upstream.followed, PUSHED))


def _explained(failure: RemoteFailure, branch: str) -> str:
    if _BEHIND.search(str(failure)):
        return (
            f'"{branch}" has commits that were not made here, such as a reviewer\'s, and a push never overwrites them. '
            "Sync again once they are in the branch that is synced."
        )
    advice = (
        failure.advice or f'If "{branch}" is protected, allow the push or set another `push_branch`. Then sync again.'
    )
    return f"{failure}. {advice}"


def _push(checkout: Checkout, copy: WorkingCopy, remote: Remote, commit: str, ref: str) -> Push:
    tips = dict(line.split("\t")[::-1] for line in remote.run("ls-remote", "--heads", NAME).splitlines())
    known = copy.repository.blobs(tips.values())
    if tips.get(ref) in known and contains(copy.repository, tips[ref], commit):
        copy.repository.run("update-ref", PUSHED, commit)  # A kill may have come between a push and its record.
        return Push()
    revisions = "".join([f"{commit}\n", *(f"^{tip}\n" for tip in known)]).encode()
    if not checkout.workspace.config.sync.remote_is_private:
        commits = copy.repository.run("rev-list", "--reverse", "--stdin", stdin=revisions).decode().split()
        if secret := first_secret(checkout.workspace, copy, commits):
            remedy = "If all who can read the remote may read internal notes, set [sync] remote_is_private = true."
            return _withheld(f"in commit {short(secret.commit)}, this file {secret.why}. {remedy}", secret.path)
    if objects := lfs_objects_in(copy.repository, revisions):
        remote.run("lfs", "push", "--object-id", NAME, *objects)
    options = ("--quiet", "--no-follow-tags", "--no-recurse-submodules", "--no-signed")
    remote.run("push", *options, NAME, f"{commit}:{ref}")
    copy.repository.run("update-ref", PUSHED, commit)
    return Push(sent=True)


def _is_checkout(remote: Remote, checkout: Checkout) -> bool:
    git_dir = os.fsdecode(checkout.repository.run("rev-parse", "--absolute-git-dir").rstrip(b"\r\n"))
    target = remote.local_git_dir(push=True)
    return target is not None and target.samefile(common_dir(checkout.repository.root / git_dir))


def _withheld(reason: str, path: str = "") -> Push:
    return Push(warnings=(warning("not_pushed", f"Nothing was pushed: {reason}", path),))
