"""Fetches upstream into the working copy's repository, and remembers how far it was followed. Touches no file."""

import os
from dataclasses import dataclass

from reader_service.sync.remote import NAME, Remote
from reader_service.sync.remote_failure import RemoteFailure
from reader_service.working_copy.checkout import Checkout
from reader_service.working_copy.clone import READ_ONLY_UPLOAD
from reader_service.working_copy.git_locks import break_locks, reftable_locks
from reader_service.working_copy.lfs import copy_lfs_objects, lacking_lfs_objects
from site_builder.diagnostics import Refused, error
from site_builder.snapshot.model import canonical_json, sha256
from site_builder.source.repository import Repository


@dataclass(frozen=True)
class Upstream:
    """The caller holds the sync lock."""

    checkout: Checkout
    repository: Repository

    @property
    def fetched(self) -> str:
        """The ref of its tip at the last fetch."""
        return self._ref("fetched")

    @property
    def followed(self) -> str:
        """The ref of its last tip that the working copy took in. Upstream may since have rewritten it."""
        return self._ref("followed")

    @property
    def returned(self) -> str:
        """The ref of the newest commit that was made in the working copy, and later seen upstream."""
        return self._ref("returned")

    @property
    def waiting(self) -> str:
        """The folder of the refs in `waiting.py`."""
        return self._ref("waiting")

    @property
    def proposed(self) -> str:
        """The ref of `push_branch` as it was last seen, with any commits that a reviewer added."""
        return self._ref("proposed")

    @property
    def reviewed(self) -> str:
        """The ref of the last `proposed` that others made, and whose changes upstream took under other ids."""
        return self._ref("reviewed")

    @property
    def absorbed(self) -> str:
        """The ref of the newest commit of the working copy whose changes upstream took under other ids."""
        return self._ref("absorbed")

    def fetch(self) -> str | None:
        """Gives its tip, or None if it is empty. May wait for the network, so not under the workspace lock."""
        self._catch_up()
        remote = Remote.configured(self.checkout, self.repository)
        # Fetch all the history that a shallow source has, including any that it gains later.
        depth = "--unshallow" if self.repository.is_shallow() else "--update-shallow"
        try:
            if (source := self._source(remote)) is None:
                return None
            remote.run("fetch", *fetch_options(remote), depth, NAME, f"+{source}:{self.fetched}")
            tip = self.repository.run("rev-parse", "--verify", self.fetched).decode().strip()
            self._fetch_lfs_objects(remote, tip)
        except RemoteFailure as failure:
            self.checkout.repository.require_nothing_missing(str(failure))
            advice = failure.advice or "Check `remote` and `branch` under [sync], and the network."
            raise Refused(error("remote_unreachable", f"Upstream cannot be fetched: {failure}. {advice}")) from None
        return tip

    def follow(self, commit: str) -> None:
        self.repository.run("update-ref", self.followed, commit)

    def _source(self, remote: Remote) -> str | None:
        settings = self.checkout.workspace.config.sync
        if settings.branch or not settings.remote:
            return f"refs/heads/{settings.branch}" if settings.branch else "HEAD"
        refs = remote.run("ls-remote", NAME, "HEAD", "refs/heads/*").split()[1::2]
        if "HEAD" in refs or not refs:
            return "HEAD" if refs else None
        # The HEAD of a new bare repository often names a branch that nobody pushed.
        current = self.checkout.repository.run("symbolic-ref", "--quiet", "HEAD", success=(0, 1))
        namesake = os.fsdecode(current).strip()
        return namesake if namesake in refs else refs[0] if len(refs) == 1 else "HEAD"

    def _catch_up(self) -> None:
        """Repairs the refs after a killed sync, a merge made by hand, or the first clone."""
        git_dir = self.repository.root / ".git"
        refs = (self.fetched, self.followed, self.returned, self.proposed, self.reviewed, self.absorbed)
        for name in (*refs, "shallow"):
            (git_dir / f"{name}.lock").unlink(missing_ok=True)
        break_locks(reftable_locks(git_dir))
        tip = self.repository.commit(self.fetched)
        if tip and contains(self.repository, "HEAD", tip) and not contains(self.repository, self.followed, tip):
            if self.repository.commit(self.followed):  # It may hold commits that were made here.
                self.repository.run("update-ref", self.returned, tip)
            self.follow(tip)

    def _fetch_lfs_objects(self, remote: Remote, commit: str) -> None:
        if not self.checkout.workspace.config.sync.remote:
            copy_lfs_objects(self.checkout.repository, self.repository, commit)
        elif git_dir := remote.local_git_dir():
            copy_lfs_objects(Repository(git_dir), self.repository, commit)
        elif lacking_lfs_objects(self.repository, commit):
            remote.run("lfs", "fetch", NAME, commit)

    def _ref(self, name: str) -> str:
        """Each upstream has its own refs, so that a new `remote` or `branch` does not look like a force-push."""
        settings = self.checkout.workspace.config.sync
        if not (settings.remote or settings.branch):
            return f"refs/pressmark/{name}"
        return f"refs/pressmark/{sha256(canonical_json([settings.remote, settings.branch]))[:12]}/{name}"


def fetch_options(remote: Remote) -> list[str]:
    options = ["--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"]
    return [*options, READ_ONLY_UPLOAD] if remote.is_folder else options


def merge_base(repository: Repository, first: str, second: str) -> str | None:
    return repository.run("merge-base", first, second, success=(0, 1)).decode().strip() or None


def commits_beyond(repository: Repository, tip: str, *others: str) -> list[str]:
    """Children before parents. A ref that does not exist has no commits."""
    return repository.run("rev-list", "--topo-order", "--ignore-missing", tip, "--not", *others, "--").decode().split()


def contains(repository: Repository, tip: str, commit: str) -> bool:
    return not repository.run("rev-list", "-1", "--ignore-missing", commit, "--not", tip, "--")
