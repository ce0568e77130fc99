"""A spare site in the cache, whose files are hard links to the real one's.

A build changes only what differs in the twin and swaps it in, and the old site becomes the twin. Nothing about a twin
is taken on trust: each of its files must be the very inode that the site has, or it is replaced.
"""

import hashlib
import os
from pathlib import Path

from site_builder.building.staging import delete


class Twin:
    """A cache has one, of the last folder that was built twice. Whoever uses it holds the workspace lock."""

    def __init__(self, cache: Path, site: Path) -> None:
        self._all = cache / "site-twin"
        # A folder takes its group and its access rules from where it was made, so a twin serves one place only.
        self._folder = self._all / hashlib.sha256(os.fsencode(site)).hexdigest()[:16]

    def move_to(self, place: Path) -> bool:
        """False if there is none, or if `place` is on another file system."""
        try:
            if self._folder.is_symlink():
                return False
            self._folder.rename(place)
        except OSError:
            return False
        return True

    def replace_with(self, folder: Path) -> None:
        delete(self._all)
        self._all.mkdir()
        folder.rename(self._folder)

    def discard(self) -> None:
        delete(self._folder)
