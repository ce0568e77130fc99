"""Joins upstream's commits and the working copy's, in git's objects alone. No file and no branch changes."""

from collections.abc import Sequence
from typing import NamedTuple

from reader_service.publishing.publish import Built
from reader_service.sync.partial import as_part, take_part
from reader_service.sync.proposal import Proposal
from reader_service.sync.replay import replayed
from reader_service.sync.tree_merge import Clash, TreeMerge, require_merging_git
from reader_service.sync.trees import tree_of
from reader_service.sync.upstream import Upstream, commits_beyond, contains, merge_base
from reader_service.sync.waiting import Waiting, find_waiting, mark_waiting
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.commits import PRESSMARK, commit_tree
from site_builder.diagnostics import Refused, error

_KEPT = "refs/pressmark/kept"


class Merged(NamedTuple):
    commit: str
    """The one that the working copy should move to."""
    clashes: Sequence[Clash] = ()
    """If there are any, the commit has the working copy's side of them, and upstream's other changes."""
    built: Built | None = None


def merged(copy: WorkingCopy, upstream: Upstream, ours: str, theirs: str, proposal: Proposal) -> Merged:
    """What was committed in the working copy stays in the history, unless upstream has it under other ids."""
    repository = upstream.repository
    own = commits_beyond(repository, ours, upstream.followed)
    unreturned = set(commits_beyond(repository, ours, theirs))
    newest = next((commit for commit in own if commit not in unreturned), None)
    if newest and contains(repository, newest, upstream.returned):
        repository.run("update-ref", upstream.returned, newest)
    if not unreturned:
        return Merged(theirs)

    # Commits that a force-push removed upstream are dropped here too, unless some were made in the working copy.
    has_dropped_own = not contains(repository, theirs, upstream.returned)
    is_rewritten = not has_dropped_own and not contains(repository, theirs, upstream.followed)
    waiting = find_waiting(upstream, ours)
    if is_rewritten and unreturned.isdisjoint(own):
        return Merged(theirs)
    if waiting and not (has_dropped_own and contains(repository, waiting.theirs, upstream.returned)):
        base = _advanced(copy, waiting.base, _common(upstream, ours, theirs), waiting.theirs)
    elif is_rewritten:
        base = tree_of(repository, upstream.followed)
    elif contains(repository, ours, theirs):
        return Merged(_for_pushing(copy, upstream, ours, ours, theirs, proposal))
    else:
        base = _common_tree(upstream, ours, theirs)
    if proposal.absorbed:
        base = _advanced(copy, base, proposal.absorbed, theirs)

    merge = TreeMerge(copy, base, tree_of(repository, ours), tree_of(repository, theirs))
    if merge.clashes:
        since = waiting.theirs if waiting else merge_base(repository, ours, theirs) or ours
        return _in_part(upstream, merge, ours, theirs, since)
    commit = commit_tree(copy, merge.tree, [ours, theirs], PRESSMARK, PRESSMARK, "Merge upstream")
    return Merged(_for_pushing(copy, upstream, ours, commit, theirs, proposal))


def _in_part(upstream: Upstream, merge: TreeMerge, ours: str, theirs: str, since: str) -> Merged:
    def commit_of(tree: str) -> str:
        message = as_part("Take upstream's changes that do not clash", since, theirs)
        return ours if tree == merge.ours else commit_tree(merge.copy, tree, [ours], PRESSMARK, PRESSMARK, message)

    part = take_part(upstream.checkout.workspace, merge, theirs, commit_of)
    mark_waiting(upstream, part.commit, Waiting(part.base, theirs))
    return Merged(part.commit, merge.clashes, part.built)


def _for_pushing(copy: WorkingCopy, upstream: Upstream, ours: str, commit: str, theirs: str, proposal: Proposal) -> str:
    """A commit with the files of `commit`, which the pushed branch can take without force."""
    repository = upstream.repository
    if proposal.reviewed and not contains(repository, commit, proposal.reviewed):
        parents = [commit, proposal.reviewed]
        return commit_tree(copy, tree_of(repository, commit), parents, PRESSMARK, PRESSMARK, "Merge the review")
    absorbed = proposal.is_gone and (proposal.absorbed or repository.commit(upstream.absorbed))
    if not absorbed or not contains(repository, ours, absorbed) or contains(repository, theirs, absorbed):
        return commit
    repository.run("update-ref", f"{_KEPT}/{ours}", ours)  # The audit trail and old snapshots name its commits.
    return replayed(copy, ours, absorbed, theirs, tree_of(repository, commit))


def _advanced(copy: WorkingCopy, base: str, commit: str, since: str) -> str:
    """The base with those changes of `commit` that `since` lacks, since both sides have them now."""
    repository = copy.repository
    start = merge_base(repository, commit, since)
    return TreeMerge(copy, tree_of(repository, start), tree_of(repository, commit), base).tree if start else base


def _common(upstream: Upstream, ours: str, theirs: str) -> str:
    if found := merge_base(upstream.repository, ours, theirs):
        return found
    message = "Upstream and the working copy have no commit in common. Check `remote` and `branch` under [sync]."
    raise Refused(error("unrelated_history", message))


def _common_tree(upstream: Upstream, ours: str, theirs: str) -> str:
    """Where each side has merged the other there are two common commits. As in git, their merge is the base."""
    repository = upstream.repository
    bases = repository.run("merge-base", "--all", ours, theirs, success=(0, 1)).decode().split()
    if len(bases) < 2:
        return tree_of(repository, _common(upstream, ours, theirs))
    require_merging_git()
    options = ("--write-tree", "--no-messages", "--allow-unrelated-histories")
    return repository.run("merge-tree", *options, *bases[:2], success=(0, 1)).split()[0].decode()
