"""Writes to an author's own files, so that a failure or a kill leaves each as it was."""

import os
import shutil
from pathlib import Path

from site_builder.diagnostics import Refused, error


def read_if_there(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def replace_file(path: Path, before: bytes | None, after: bytes) -> None:
    """Only while the file still holds `before`, where None means that there is no such file."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    written = path.with_name(f".pressmark-{os.getpid()}.tmp")
    try:
        with written.open("wb") as file:
            if before is not None:
                shutil.copymode(path, written)
            file.write(after)
            file.flush()
            os.fsync(file.fileno())
        if read_if_there(path) != before:
            raise Refused(error("file_changed", f"{path} changed meanwhile, and was left alone. Run this again."))
        written.replace(path)
    finally:
        written.unlink(missing_ok=True)
