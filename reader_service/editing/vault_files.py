"""The files that no snapshot holds, such as Obsidian's settings, as the commit of a publication has them."""

from functools import lru_cache

from reader_service.working_copy.clone import find_copy
from site_builder.snapshot.publications import Publication
from site_builder.source.files import VaultFiles
from site_builder.source.scan import scan
from site_builder.workspace import Workspace


class PublishedFiles:
    """They know no scope, so whoever hands one out checks the areas first."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.at = lru_cache(1)(self._read)

    def _read(self, publication: Publication) -> VaultFiles | None:
        """None on a host without a working copy."""
        if (copy := find_copy(self._workspace)) is None:
            return None
        return VaultFiles(scan(copy.workspace, publication.commit, copy.repository.memory), self._workspace.config)
