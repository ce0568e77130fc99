"""Replaces files that someone else may save at any moment.

No check can close the gap before a rename, so nothing is overwritten: the new file trades places with the old one, and
what came out is checked afterwards. A list on disk lets the check be made after a kill too.
"""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from reader_service.publishing.commits import keep
from reader_service.publishing.contents import fingerprint, on_disk
from reader_service.publishing.working_copy import WorkingCopy
from site_builder.building.exchange import exchange
from site_builder.snapshot.blobs import FileBlobs

_LIST = "swaps-1.json"
_IN_THE_WAY = (FileExistsError, NotADirectoryError, IsADirectoryError, PermissionError)
_NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS)


class Swap(Struct, frozen=True):
    name: str
    old: str | None
    new: str | None
    """Both are fingerprints. None stands for no file."""


class Swaps:
    def __init__(self, copy: WorkingCopy) -> None:
        self._copy, self._root = copy, copy.repository.root
        self.scratch = copy.private / "incoming"
        self.staged = self.scratch / "files"
        """The caller puts the new files here, under their names."""

    def carry_out(self, swaps: list[Swap]) -> set[str]:
        """Gives the files that were left as someone else had them."""
        _flush(self.staged / swap.name for swap in swaps if swap.new)
        FileBlobs(self.scratch).put([(_LIST, msgspec.json.encode(swaps))])
        left = set()
        for number, swap in enumerate(swaps):
            try:
                self._swap(swap, self._spare(number))
            except _IN_THE_WAY:
                left.add(swap.name)
        return left | self.check()

    def check(self) -> set[str]:
        """Puts back whatever came out that was not expected, gives its names, and clears the scratch folder."""
        listed = FileBlobs(self.scratch).get(_LIST)
        swaps = msgspec.json.decode(listed, type=list[Swap]) if listed else []
        left = {swap.name for number, swap in enumerate(swaps) if self._rescue(swap, self._spare(number))}
        _flush({folder for swap in swaps for folder in _folders(self._root, swap.name)} | {self._root})
        (self.scratch / _LIST).unlink(missing_ok=True)
        shutil.rmtree(self.scratch, ignore_errors=True)
        return left

    def _swap(self, swap: Swap, spare: Path) -> None:
        target, staged = self._root / swap.name, self.staged / swap.name
        if any(folder.is_symlink() for folder in _folders(self._root, swap.name)):
            raise NotADirectoryError
        if fingerprint(on_disk(target)) != swap.old:
            raise FileExistsError
        if swap.old and swap.new and not target.is_symlink() and not staged.is_symlink():
            exchange(target, staged, spare)
            return
        if swap.old:
            with suppress(FileNotFoundError):
                target.rename(spare)
        if swap.new:
            _create(target, staged)
            return
        for folder in _folders(self._root, swap.name):
            with suppress(OSError):  # Only an empty one goes.
                folder.rmdir()

    def _rescue(self, swap: Swap, spare: Path) -> bool:
        target, staged = self._root / swap.name, self.staged / swap.name
        for slot in (staged, spare):
            data = on_disk(slot)
            if data is None or data == on_disk(target):
                continue
            if fingerprint(data) not in (swap.old, swap.new):
                self._put_back(swap, slot, data)
                return True
            if slot is spare and swap.new and not os.path.lexists(target):  # Stopped between out and in.
                _create(target, spare)
        return False

    def _put_back(self, swap: Swap, slot: Path, data: bytes) -> None:
        """If the file has been saved yet again, that save stays, and git keeps this one."""
        target = self._root / swap.name
        self._keep(swap, data)
        if not os.path.lexists(target):
            with suppress(*_IN_THE_WAY):
                _create(target, slot)
        elif fingerprint(on_disk(target)) == swap.new:
            exchange(target, slot, self.scratch / "spare")
            if fingerprint(later := on_disk(slot)) != swap.new:
                self._keep(swap, later)
                exchange(target, slot, self.scratch / "spare")
                self._keep(swap, on_disk(slot))

    def _keep(self, swap: Swap, data: bytes | None) -> None:
        keep(self._copy, self._copy.head(), {self._copy.workspace_path(swap.name): data})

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
