"""Which paths of a snapshot are not shown: those outside the scope, and those that the newest manifest excludes."""

from collections.abc import Container

from reader_service.documents.scope import Scope
from site_builder.snapshot.model import Snapshot
from site_builder.source.globs import Exclusion


class Withdrawal:
    def __init__(self, newest: Snapshot, files: Container[str], scope: Scope) -> None:
        """`files` holds the paths of the snapshot that is read, which may be older than `newest`."""
        self._newest, self._exclusion, self._scope = newest, Exclusion(newest.manifest.exclude, files), scope

    def takes(self, *paths: str) -> bool:
        """Whether any of them is withdrawn."""
        # An exclusion applies to its own manifest only, so a note that the public manifest lists stays readable.
        gone = (path for path in paths if path not in self._newest.documents and path not in self._newest.attachments)
        return not self._scope.hidden.isdisjoint(paths) or any(map(self._exclusion.matches, gone))
