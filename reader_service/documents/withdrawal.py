"""The newest internal manifest's `exclude` takes a note back from every older snapshot too."""

from collections.abc import Container

from site_builder.snapshot.model import Document, Snapshot
from site_builder.source.globs import Exclusion


class Withdrawal:
    def __init__(self, newest: Snapshot, files: Container[str]) -> None:
        """`files` holds the older snapshot's paths."""
        self._newest, self._exclusion = newest, Exclusion(newest.manifest.exclude, files)

    def takes(self, *paths: str) -> bool:
        """Whether any of them is withdrawn."""
        # An exclusion binds its own manifest only: what the public manifest lists is still there to be read.
        gone = (path for path in paths if path not in self._newest.documents and path not in self._newest.attachments)
        return any(map(self._exclusion.matches, gone))


def still_shown(snapshot: Snapshot, newest: Snapshot) -> dict[str, Document]:
    """The snapshot's documents, less the excluded and those whose body holds the text of one."""
    withdrawal = Withdrawal(newest, snapshot.documents)
    return {path: d for path, d in snapshot.documents.items() if not withdrawal.takes(path, *d.embeds)}


def withdrawn_attachments(snapshot: Snapshot, newest: Snapshot) -> frozenset[str]:
    return frozenset(filter(Withdrawal(newest, snapshot.attachments).takes, snapshot.attachments))
