"""Writes a folder beside its place, to be swapped in whole."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from site_builder.building.exchange import exchange, recover

_DELETING_THREADS = 8


class Staging:
    """It lies beside the target, to be on the same file system; its dot keeps it out of the vault."""

    def __init__(self, target: Path) -> None:
        self.target = target
        self._root = target.with_name(f".{target.name}.pressmark-staging")
        self._spare = self._root / "previous"
        self._ignore = self._root / ".gitignore"
        self.folder = self._root / "next"
        """Empty at first. After a swap it holds what the target held."""

    def __enter__(self) -> "Staging":
        self.discard()  # What a killed run left.
        self.folder.mkdir(parents=True)
        self._ignore.write_bytes(b"*\n")
        return self

    def __exit__(self, *_: object) -> None:
        self.discard()

    def scratch(self, name: str) -> Path:
        """A free path on the target's file system, which is cleared with the rest."""
        return self._root / name

    def now(self) -> int:
        """By the clock of the target's file system, which may be coarse, or another machine's."""
        os.utime(self._ignore)
        return self._ignore.stat().st_mtime_ns

    def swap(self) -> None:
        exchange(self.target, self.folder, self._spare)

    @contextmanager
    def swapped(self) -> Iterator[None]:
        """Swaps, and swaps back if the block fails."""
        self.swap()
        try:
            yield
        except BaseException:
            self.swap()
            raise

    def clear(self) -> None:
        """Deletes all but the root and its .gitignore, so that git sees nothing if this is cut short."""
        recover(self.target, self._spare)
        with suppress(OSError):
            for path in list(self._root.iterdir()):
                if path != self._ignore:
                    delete(path)

    def discard(self) -> None:
        if not self._root.is_symlink():
            self.clear()
        delete(self._root)


def delete(path: Path) -> None:
    """A folder or anything else. To delete is mostly to wait for the disk, so the folders inside go side by side."""
    with suppress(OSError):
        if path.is_symlink() or not path.is_dir():
            path.unlink()
            return
        with ThreadPoolExecutor(_DELETING_THREADS) as pool:
            for inner in filter(Path.is_dir, path.iterdir()):
                pool.submit(shutil.rmtree, inner, ignore_errors=True)
    shutil.rmtree(path, ignore_errors=True)
