"""Makes a folder hold the very files of a site, as hard links, by changing only what differs."""

import os
import shutil
import stat
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from site_builder.building.listing import Listing
from site_builder.outputs.folders import make_folder
from site_builder.outputs.ledger import Entry

Place = Callable[[str, str], None]
"""Puts the file of a name at a path where there is none."""


class Mirror:
    def __init__(self, entries: Mapping[str, Entry], folder_mode: int) -> None:
        self._inodes = {name: (entry.stamp and entry.stamp.inode) or -1 for name, entry in entries.items()}
        self._folders, self._mode = _folders_of(entries), folder_mode

    def matches(self, listing: Listing) -> bool:
        return (
            listing.is_whole
            and listing.files == self._inodes
            and listing.folders.keys() == self._folders
            and all(stamp.mode == self._mode for stamp in listing.folders.values())
        )

    def patch(self, listing: Listing, root: Path, place: Place) -> None:
        """`root` is where the listed folder is now. No file is written to, since the site shares it."""
        if not listing.is_whole:
            raise OSError(f"{root} cannot be read")
        for folder, stamp in listing.folders.items():
            if stamp.mode != self._mode:
                (root / folder).chmod(stat.S_IMODE(self._mode))
        # What goes, goes first: a file system may take a new name and an old one for the same.
        inodes, files = self._inodes, listing.files
        for name in [name for name, inode in files.items() if inodes.get(name) != inode]:
            (root / name).unlink()
        for folder in sorted(listing.folders.keys() - self._folders, reverse=True):
            (root / folder).rmdir()
        # For the same reason, a name may be taken already. The site then has the same content under both.
        for folder in sorted(self._folders - listing.folders.keys()):
            with suppress(FileExistsError):
                make_folder(f"{root}/{folder}")
        for name in [name for name, inode in inodes.items() if files.get(name) != inode]:
            with suppress(FileExistsError):
                place(name, f"{root}/{name}")


def link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except FileExistsError:
        raise
    except OSError:
        with Path(source).open("rb") as reading, Path(target).open("xb") as writing:
            shutil.copyfileobj(reading, writing)
        shutil.copymode(source, target)


def _folders_of(names: Iterable[str]) -> set[str]:
    folders = level = {name.rpartition("/")[0] for name in names}
    while level := {folder.rpartition("/")[0] for folder in level} - folders:
        folders = folders | level
    return folders
