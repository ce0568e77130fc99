"""When a vault's files were committed. git is asked only once an answer is needed."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import cached_property

from site_builder.diagnostics import Refused, error
from site_builder.source.file_times import FileTimes, Life
from site_builder.source.files import VaultFiles

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LATEST = int(datetime(9999, 1, 1, tzinfo=UTC).timestamp())
"""git accepts later times than a datetime can hold."""


class History:
    """Takes vault paths, and gives committer times in UTC. Raises Refused if git cannot read the history."""

    def __init__(self, files: VaultFiles, sources: Mapping[str, str]) -> None:
        """`sources` has, for each pointer page, the workspace path of the file that it shows."""
        self._files = files
        self._tree = files.tree
        self._sources = sources
        self._commit_times: dict[str, datetime] = {}

    def commit_time(self, revision: str) -> datetime:
        if self._tree.repository is None:
            raise Refused(error("revision", f'There is no commit "{revision}": the workspace is not in a repository.'))
        if revision not in self._commit_times:
            self._commit_times[revision] = _moment(self._tree.repository.commit_time(revision))
        return self._commit_times[revision]

    def times(self, path: str) -> tuple[datetime, datetime] | None:
        """Of the file's first and last commit, following exact renames. None if the vault's commit lacks it."""
        committed = (self._tree.base or self._tree).entries
        if self._tree.commit is None or self._files.tree_path(path) not in committed:
            return None
        lives = [self._lives[part] for part in self._parts(path) if part in committed and part in self._lives]
        if not lives:
            return None
        return _moment(min(life.first for life in lives)), _moment(max(life.last for life in lives))

    def is_changed(self, path: str) -> bool:
        """Whether the file differs from the vault's commit, or there is no commit."""
        tree, base = self._tree, self._tree.base
        if tree.commit is None:
            return True
        return base is not None and any(tree.entries.get(part) != base.entries.get(part) for part in self._parts(path))

    def _parts(self, path: str) -> list[str]:
        """Tree paths of the file, of a pointer page's source, and of the symbolic links on the way to them."""
        starts = [self._files.tree_path(path), self._tree.locate(self._sources[path]) if path in self._sources else ""]
        routes = [self._tree.follow(start) for start in starts if start]
        return [part for route in routes for part in (*route.symlinks, route.real) if part]

    @cached_property
    def _lives(self) -> Mapping[str, Life]:
        repository, commit = self._tree.repository, self._tree.commit
        if repository is None or commit is None:
            return {}
        # A fetch can give the oldest commits of a shallow clone their parents, so its log is not kept.
        if repository.is_shallow():
            return FileTimes(repository.root).at(commit)
        return self._tree.memory.latest(FileTimes, repository.root).at(commit)


def _moment(seconds: int) -> datetime:
    return _EPOCH + timedelta(seconds=min(seconds, _LATEST))
