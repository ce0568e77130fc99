"""Remembers, in the working copy's refs, how much of upstream was taken in while the rest waits for a clash.

Upstream's tip becomes a parent only once nothing waits, so neither a push nor a pull can undo its side of a clash.
Until then a ref holds the base of the next merge: upstream's tree, with what waits as it was before. The ref is
written before the publish, and is named after its commit, so that it counts only once that is in HEAD's history.
"""

from typing import NamedTuple

from reader_service.sync.trees import stand_in
from reader_service.sync.upstream import Upstream, commits_beyond, contains
from site_builder.workspace import WORKING_COPY_FOLDER, Workspace

_FLAG = ".git/pressmark-waiting"
"""There while any such ref is, so that a page need not ask git."""


class Waiting(NamedTuple):
    base: str
    """A tree."""
    theirs: str
    """Upstream's tip at the last sync."""


def may_be_waiting(workspace: Workspace) -> bool:
    return (workspace.state / WORKING_COPY_FOLDER / _FLAG).exists()


def find_waiting(upstream: Upstream, head: str) -> Waiting | None:
    if not (marks := _marks(upstream)):
        return None
    repository = upstream.repository
    reached = [commit for commit in marks if repository.commit(commit) and contains(repository, head, commit)]
    newest = min(reached, key=lambda commit: len(commits_beyond(repository, head, commit)), default=None)
    return marks[newest] if newest and not contains(repository, head, marks[newest].theirs) else None


def mark_waiting(upstream: Upstream, commit: str, waiting: Waiting) -> None:
    ref = f"{upstream.waiting}/{commit}"
    (upstream.repository.root / ".git" / f"{ref}.lock").unlink(missing_ok=True)
    (upstream.repository.root / _FLAG).touch()
    upstream.repository.run("update-ref", ref, stand_in(upstream.repository, waiting.base, waiting.theirs))


def forget_waiting(upstream: Upstream, but: str | None) -> None:
    if not (flag := upstream.repository.root / _FLAG).exists():
        return
    for commit in _marks(upstream).keys() - {but}:
        upstream.repository.run("update-ref", "-d", f"{upstream.waiting}/{commit}", success=(0, 1))
    if but is None:
        flag.unlink()


def _marks(upstream: Upstream) -> dict[str, Waiting]:
    listed = upstream.repository.run("for-each-ref", "--format=%(refname) %(tree) %(parent)", upstream.waiting)
    rows = map(str.split, listed.decode().splitlines())
    return {ref.rpartition("/")[2]: Waiting(tree, parent) for ref, tree, parent in rows}
