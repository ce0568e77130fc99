"""Writes a folder beside its place, to be swapped in whole."""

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
        self.folder = self._root / "next"
        """Empty at first. After a swap it holds what the target held."""

    def __enter__(self) -> "Staging":
        self.discard()  # What a killed run left.
        self.folder.mkdir(parents=True)
        (self._root / ".gitignore").write_bytes(b"*\n")
        return self

    def __exit__(self, *_: object) -> None:
        self.discard()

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

    def discard(self) -> None:
        recover(self.target, self._spare)
        # The root and its .gitignore go last, so that git sees nothing if this is cut short.
        for folder in (self.folder, self._spare, self._root):
            _delete(folder)


def _delete(folder: Path) -> None:
    """To delete is mostly to wait for the disk, so the folders inside go side by side."""
    with suppress(OSError), ThreadPoolExecutor(_DELETING_THREADS) as pool:
        for inner in () if folder.is_symlink() else folder.iterdir():
            pool.submit(shutil.rmtree, inner, ignore_errors=True)
    shutil.rmtree(folder, ignore_errors=True)
