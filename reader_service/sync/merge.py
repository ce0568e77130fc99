"""Joins upstream's commits and the working copy's, in git's objects alone. No file and no branch changes."""

import os
import posixpath
import shlex

from reader_service.sync.upstream import Upstream, commits_beyond, contains
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.commits import PRESSMARK, commit_tree
from site_builder.diagnostics import Refused, error
from site_builder.source.git_program import git_version, too_old
from site_builder.workspace import WORKING_COPY_FOLDER

OLDEST_MERGING_GIT = (2, 38)


def merged(copy: WorkingCopy, upstream: Upstream, ours: str, theirs: str) -> str:
    """The commit that the working copy should move to. What was committed there is always in its history."""
    repository = upstream.repository
    own = commits_beyond(repository, ours, upstream.followed)
    unreturned = set(commits_beyond(repository, ours, theirs))
    newest = next((commit for commit in own if commit not in unreturned), None)
    if newest and contains(repository, newest, upstream.returned):
        repository.run("update-ref", upstream.returned, newest)
    if not unreturned:
        return theirs

    # Commits that a force-push removed upstream are dropped here too, unless some were made in the working copy.
    is_rewritten = not contains(repository, theirs, upstream.followed)
    if is_rewritten and contains(repository, theirs, upstream.returned):
        if unreturned.isdisjoint(own):
            return theirs
        # Treat the rewrite as one new commit on the old tip. `merge-tree --merge-base` needs a later git.
        side = _commit(copy, f"{theirs}^{{tree}}", upstream.followed)
    elif contains(repository, ours, theirs):
        return ours
    else:
        side = theirs
    return _commit(copy, _merged_tree(upstream, ours, side), ours, theirs)


def _merged_tree(upstream: Upstream, ours: str, theirs: str) -> str:
    repository = upstream.repository
    if git_version() < OLDEST_MERGING_GIT:
        raise too_old("Both sides have new commits. Merging them", OLDEST_MERGING_GIT, git_version())
    if not repository.run("merge-base", ours, theirs, success=(0, 1)):
        message = "Upstream and the working copy have no commit in common. Check `remote` and `branch` under [sync]."
        raise Refused(error("unrelated_history", message))
    options = ("--write-tree", "--name-only", "-z")
    answer = os.fsdecode(repository.run("merge-tree", *options, ours, theirs, success=(0, 1)))
    # A clean merge gives the tree alone. After any other come the files, an empty record, and git's remarks.
    files, is_conflicted, _ = answer.partition("\0\0")
    tree, *names = files.rstrip("\0").split("\0")
    if is_conflicted:
        prefix = f"/{upstream.checkout.prefix.as_posix()}"
        message = "Upstream and the working copy changed this file in ways that clash."
        clashes = (error("merge_conflict", message, posixpath.relpath(f"/{name}", prefix)) for name in names)
        raise Refused(*clashes, error("merge_conflict", _advice(upstream)))
    return tree


def _commit(copy: WorkingCopy, tree: str, *parents: str) -> str:
    return commit_tree(copy, tree, list(parents), PRESSMARK, PRESSMARK, "Merge upstream")


def _advice(upstream: Upstream) -> str:
    """Publishers read this advice on the web, so it names no absolute path."""
    root, workspace = upstream.checkout.repository.root, upstream.checkout.workspace
    folder = workspace.state / WORKING_COPY_FOLDER
    copy = (
        shlex.quote(folder.relative_to(root).as_posix())
        if folder.is_relative_to(root)
        else f"STATE_DIR/{WORKING_COPY_FOLDER}"
    )
    pull = "pull --no-rebase --no-edit"
    steps = [f"run `git {pull} {copy} HEAD`", "settle the clashes and commit"]
    if workspace.config.sync.remote or workspace.config.sync.branch:
        steps.insert(1, f"run `git {pull} {copy} {upstream.fetched}`")
        steps.append(f'run `git -C {copy} {pull} "$PWD" HEAD`')
    return (
        f"Nothing was merged, and both versions are kept. At the top of the checkout: {'; '.join(steps)}; "
        "then run `pressmark sync`. Or publish the clashing lines as upstream has them, and sync again."
    )
