"""Writes a folder beside its place, to be swapped in whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from site_builder.building.exchange import exchange, recover


class Staging:
    """It lies beside the target, to be on the same file system; its dot keeps it out of the vault."""

    def __init__(self, target: Path) -> None:
        self._target = target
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
        exchange(self._target, self.folder, self._spare)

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
        recover(self._target, self._spare)
        # The root and its .gitignore go last, so that git sees nothing if this is cut short.
        for folder in (self.folder, self._spare, self._root):
            shutil.rmtree(folder, ignore_errors=True)
