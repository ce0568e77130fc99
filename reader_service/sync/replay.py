"""Starts the pushed branch afresh after a squash or a rebase, so that it lists only what upstream lacks."""

from reader_service.sync.partial import PART_TRAILER
from reader_service.sync.tree_merge import TreeMerge
from reader_service.sync.trees import tree_of, write_object
from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.commits import PRESSMARK, commit_tree

_KEPT_HEADERS = (b"author ", b"committer ", b"encoding ")


def replayed(copy: WorkingCopy, ours: str, absorbed: str, theirs: str, tree: str) -> str:
    """Our commits since `absorbed`, each with its author, time and message, on top of `theirs`. It ends in `tree`."""
    repository = copy.repository
    tip, now = theirs, tree_of(repository, theirs)
    walk = ("rev-list", "--reverse", "--first-parent", "--no-merges", ours, "--not", absorbed, theirs, "--")
    for commit in repository.run(*walk).decode().split() if tree != now else ():
        headers, _, message = repository.run("cat-file", "commit", commit).partition(b"\n\n")
        if PART_TRAILER.encode() in message:
            continue
        after = TreeMerge(copy, tree_of(repository, f"{commit}^"), now, tree_of(repository, commit)).tree
        if after != now:
            kept = (line for line in headers.split(b"\n") if line.startswith(_KEPT_HEADERS))
            lines = (f"tree {after}".encode(), f"parent {tip}".encode(), *kept, b"", message)
            tip, now = write_object(repository, "commit", b"\n".join(lines)), after
    if now == tree:
        return tip
    return commit_tree(copy, tree, [tip], PRESSMARK, PRESSMARK, "Keep what was settled in the working copy")
