"""With nothing cached, every note will be parsed. So workers begin on some while git is asked and the rest are read.

They are a guess, taken straight from the disk. A result is used only if the build then asks for the very same text with
the same options. Any other is dropped, and never cached.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from site_builder.diagnostics import Refused
from site_builder.forms import Body
from site_builder.pipeline import workers
from site_builder.pipeline.parsing import has_parsed, options_for
from site_builder.source.config import Config
from site_builder.source.frontmatter import read_note
from site_builder.source.obsidian import SETTINGS_FILE, is_strict

_BYTES_PER_WORKER = 400_000
"""About as much as is parsed while a vault is read. A wrong guess costs no more."""


@contextmanager
def head_start(vault_folder: Path, config: Config, cache: Path | None) -> Iterator[None]:
    sizes = () if has_parsed(cache) else (size for _, size in _notes(vault_folder))
    with workers.standing_by(sizes) as pool:
        if pool:
            options, notes = options_for(config, _has_strict_breaks(vault_folder, config)), _notes(vault_folder)
            for _ in range(pool.count):
                pool.begin(list(_share(notes, config)), options)
        yield


def _notes(vault_folder: Path) -> Iterator[tuple[Path, int]]:
    """With their sizes, about in the order in which a build links them."""
    for folder, subfolders, names in os.walk(vault_folder):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for path in (Path(folder, name) for name in sorted(names) if name.endswith(".md")):
            if size := _size(path):
                yield path, size


def _size(path: Path) -> int:
    """0 for a symbolic link, and for whatever else is no plain file."""
    with suppress(OSError):
        status = path.lstat()
        return status.st_size if stat.S_ISREG(status.st_mode) else 0
    return 0


def _share(notes: Iterator[tuple[Path, int]], config: Config) -> Iterator[Body]:
    room = _BYTES_PER_WORKER
    for path, size in notes:
        if (room := room - size) < 0:
            return
        with suppress(OSError, Refused):
            yield read_note(path.read_bytes(), path.name, config.limits)[0].to_parse


def _has_strict_breaks(vault_folder: Path, config: Config) -> bool:
    if not config.markdown.follows_obsidian:
        return config.markdown.strict_line_breaks is not False
    settings = vault_folder / SETTINGS_FILE
    with suppress(OSError):
        return 0 < _size(settings) < _BYTES_PER_WORKER and is_strict(settings.read_bytes())
    return False
