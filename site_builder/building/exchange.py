"""Makes two folders trade places."""

import ctypes
import os
import sys
from pathlib import Path

_AT_FDCWD = -100
_RENAME_EXCHANGE = 2


def exchange(target: Path, other: Path, spare: Path) -> None:
    """Either may be missing, so doing it twice undoes it.

    Where the system cannot do it in one step, `target` waits at `spare`: after a kill, `recover` brings it back.
    """
    if not target.exists():
        other.rename(target)
    elif not other.exists():
        target.rename(other)
    elif not _exchange_atomically(target, other):
        target.rename(spare)
        try:
            other.rename(target)
        finally:
            recover(target, spare)
        spare.rename(other)


def recover(target: Path, spare: Path) -> None:
    if spare.exists() and not target.exists():
        spare.rename(target)


def _exchange_atomically(first: Path, second: Path) -> bool:
    """False if the C library or the file system cannot. Any other fault shows again in the plain renames."""
    renameat2 = getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
    if renameat2 is None:
        return False
    return not renameat2(_AT_FDCWD, os.fsencode(first), _AT_FDCWD, os.fsencode(second), _RENAME_EXCHANGE)
