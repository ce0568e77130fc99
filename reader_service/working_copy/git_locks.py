"""git's lock files, which a killed git process leaves behind."""

import time
from pathlib import Path

_PATIENCE_SECONDS = 2


def lock_files(git_dir: Path) -> list[Path]:
    """Those of the index, the settings and the refs, in either format of refs."""
    return sorted([*git_dir.glob("*.lock"), *git_dir.glob("refs/**/*.lock"), *reftable_locks(git_dir)])


def reftable_locks(git_dir: Path) -> list[Path]:
    """Each stands for many refs, where the format `files` has one for each ref."""
    return list(git_dir.glob("reftable/*.lock"))


def wait_for_removal(locks: list[Path]) -> bool:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while any(lock.exists() for lock in locks):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def break_locks(locks: list[Path]) -> None:
    """It waits first, since the git process that took them may still be running."""
    if not wait_for_removal(locks):
        for lock in locks:
            lock.unlink(missing_ok=True)
