"""Atomically replaces files that Obsidian may save at any moment.

A file can change between a check and a rename, so nothing is overwritten. The new file is exchanged with the old one,
and the old one is checked afterwards and put back if it had changed. A list on disk allows that check after a kill too.
"""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from reader_service.working_copy.clone import WorkingCopy
from reader_service.working_copy.commits import keep
from reader_service.working_copy.contents import fingerprint, fingerprint_on_disk, on_disk
from site_builder.building.exchange import exchange
from site_builder.snapshot.blobs import FileBlobs

_LIST_FILE = "swaps-1.json"
_IN_THE_WAY = (FileExistsError, NotADirectoryError, IsADirectoryError, PermissionError)
_NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS)


class Replacement(Struct, frozen=True):
    name: str
    old: str | None
    new: str | None
    """Both are fingerprints. None stands for no file."""


class AtomicReplacer:
    def __init__(self, copy: WorkingCopy) -> None:
        self._copy, self._root = copy, copy.repository.root
        self.scratch = copy.private / "incoming"
        self.staged = self.scratch / "files"
        """The caller puts the new files here, under their names."""

    def replace(self, replacements: list[Replacement]) -> set[str]:
        """Gives the names of the files that were not replaced, because someone had changed them."""
        _flush(self.staged / replacement.name for replacement in replacements if replacement.new)
        FileBlobs(self.scratch).put([(_LIST_FILE, msgspec.json.encode(replacements))])
        left = set()
        for number, replacement in enumerate(replacements):
            try:
                self._replace_one(replacement, self._spare(number))
            except _IN_THE_WAY:
                left.add(replacement.name)
        return left | self.recover()

    def recover(self) -> set[str]:
        """Puts back the files that changed while being replaced, gives their names, and clears the scratch folder."""
        listed = FileBlobs(self.scratch).get(_LIST_FILE)
        replacements = msgspec.json.decode(listed, type=list[Replacement]) if listed else []
        left = {
            replacement.name
            for number, replacement in enumerate(replacements)
            if self._rescue(replacement, self._spare(number))
        }
        _flush(
            {folder for replacement in replacements for folder in _folders(self._root, replacement.name)} | {self._root}
        )
        (self.scratch / _LIST_FILE).unlink(missing_ok=True)
        shutil.rmtree(self.scratch, ignore_errors=True)
        return left

    def _replace_one(self, replacement: Replacement, spare: Path) -> None:
        target, staged = self._root / replacement.name, self.staged / replacement.name
        if any(folder.is_symlink() for folder in _folders(self._root, replacement.name)):
            raise NotADirectoryError
        if fingerprint_on_disk(target) != replacement.old:
            raise FileExistsError
        if replacement.old and replacement.new and not target.is_symlink() and not staged.is_symlink():
            exchange(target, staged, spare)
            return
        if replacement.old:
            with suppress(FileNotFoundError):
                target.rename(spare)
        if replacement.new:
            _create(target, staged)
            return
        for folder in _folders(self._root, replacement.name):
            with suppress(OSError):  # This removes only empty folders.
                folder.rmdir()

    def _rescue(self, replacement: Replacement, spare: Path) -> bool:
        target, staged = self._root / replacement.name, self.staged / replacement.name
        for slot in (staged, spare):
            held = fingerprint_on_disk(slot)
            if held is None or held == fingerprint_on_disk(target):
                continue
            if held not in (replacement.old, replacement.new):
                self._put_back(replacement, slot)
                return True
            if slot is spare and replacement.new and not os.path.lexists(target):  # Killed between the two renames.
                _create(target, spare)
        return False

    def _put_back(self, replacement: Replacement, slot: Path) -> None:
        """If the file was saved again meanwhile, the later save stays on disk and this one is kept in a commit."""
        target = self._root / replacement.name
        self._keep(replacement, on_disk(slot))
        if not os.path.lexists(target):
            with suppress(*_IN_THE_WAY):
                _create(target, slot)
        elif fingerprint_on_disk(target) == replacement.new:
            exchange(target, slot, self.scratch / "spare")
            if fingerprint(later := on_disk(slot)) != replacement.new:
                self._keep(replacement, later)
                exchange(target, slot, self.scratch / "spare")
                self._keep(replacement, on_disk(slot))

    def _keep(self, replacement: Replacement, data: bytes | None) -> None:
        keep(self._copy, self._copy.head(), {self._copy.workspace_path(replacement.name): data})

    def _spare(self, number: int) -> Path:
        return self.scratch / str(number)


def _create(target: Path, source: Path) -> None:
    """Unlike a rename, a link never replaces a file."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.link(source, target, follow_symlinks=False)
    except OSError as problem:
        if problem.errno not in _NO_HARD_LINKS or os.path.lexists(target):
            raise
        source.rename(target)
    source.unlink(missing_ok=True)


def _folders(root: Path, name: str) -> list[Path]:
    """Innermost first."""
    return [root / folder for folder in Path(name).parents[:-1]]


def _flush(paths: Iterable[Path]) -> None:
    for path in paths:
        if os.name == "posix" and path.exists() and not path.is_symlink():
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
