"""All that a folder holds, at any depth, without a look at each file."""

import os
import stat
import time
from collections.abc import Container
from pathlib import Path

from site_builder.outputs.ledger import Stamp

_COARSEST_CLOCK_NS = 3_000_000_000


class Listing:
    """A name is a path from the root, whose own is empty. What cannot be read is left out."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.files: dict[str, int] = {}
        """The inode of each plain file, and 0 for anything else that is no folder."""
        self.folders: dict[str, Stamp] = {}
        self.is_whole = True
        self.holds_git = False
        self._started, self._prefix = time.time_ns(), f"{root}/"
        self._walk("", ())

    def look_again(self) -> None:
        """Adds what has come since. A folder is read again only if it has changed, or was too new to tell."""
        listed = dict(self.folders)
        for folder, stamp in listed.items() or [("", None)]:
            is_settled = stamp and max(stamp.modified, stamp.changed) < self._started - _COARSEST_CLOCK_NS
            if not (is_settled and stamp == Stamp.of(self._prefix + folder)):
                self._walk(folder, listed)

    def _walk(self, top: str, listed: Container[str]) -> None:
        waiting, files = [top], self.files
        while waiting:
            folder = waiting.pop()
            path, start = self._prefix + folder, folder and f"{folder}/"
            try:
                stamp = Stamp.of(path)
                if stamp is None or not stat.S_ISDIR(stamp.mode):
                    raise NotADirectoryError
                self.folders[folder] = stamp
                with os.scandir(path) as entries:
                    for entry in entries:
                        name = start + entry.name
                        self.holds_git |= entry.name == ".git"
                        if entry.is_file(follow_symlinks=False):
                            files[name] = entry.inode()
                        elif not entry.is_dir(follow_symlinks=False):
                            files[name] = 0
                        elif name not in listed:
                            waiting.append(name)
            except OSError:
                self.is_whole = False
