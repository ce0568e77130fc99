"""Tells when something that feeds a build has changed."""

import os
import posixpath
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import watchfiles

from site_builder.diagnostics import Refused
from site_builder.source.config import CONFIG_FILE, Config
from site_builder.source.files import SITE_MARK
from site_builder.source.globs import is_glob
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES
from site_builder.source.obsidian import SETTINGS_FILE
from site_builder.source.property_types import TYPES_FILE
from site_builder.workspace import Workspace

_QUIET_MILLISECONDS = 50


class _Sources(msgspec.Struct):
    sources: list[str] = []


@dataclass(frozen=True)
class _Inputs:
    vault_folders: frozenset[Path]
    files: frozenset[Path]
    """Those outside the vault's folders, whether they exist or not, and every folder on the way to one."""
    source_folders: frozenset[Path]
    """Those in which a new file may match a glob of `sources`."""
    watched: frozenset[Path]
    """Each folder on its own: watching the workspace whole would take in .git, the outputs and node_modules."""
    outputs: frozenset[Path]

    def include(self, path: Path) -> bool:
        if path in self.files:
            return True
        hidden = path.name.startswith(".") and path.name != ".gitignore"
        is_in_folder = path.parent in self.vault_folders or path.parent in self.source_folders
        return is_in_folder and not hidden and path not in self.outputs


def times_to_build(root: Path) -> Generator[None, None, None]:
    """Yields at once, then after each change. The watch is on while the caller builds, so no save is missed."""
    while True:
        inputs = _inputs(root)
        with suppress(FileNotFoundError):  # A folder went between finding and watching it.
            yield from _yield_then_wait(root, inputs)


def _yield_then_wait(root: Path, inputs: _Inputs) -> Iterator[None]:
    changes = watchfiles.watch(
        *inputs.watched,
        watch_filter=lambda _, path: inputs.include(Path(path)),
        recursive=False,
        step=_QUIET_MILLISECONDS,
        rust_timeout=_QUIET_MILLISECONDS,
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    with closing(changes):
        next(changes)  # The watch starts only here.
        yield
        if _inputs(root) == inputs:
            next(filter(None, changes), None)


def _inputs(root: Path) -> _Inputs:
    try:
        workspace = Workspace.at(root)
    except (Refused, OSError):
        workspace = Workspace(root, Config())  # Until the config is mended, nothing else matters.
    manifests = [root / name for name in MANIFEST_FILES.values()]
    settings = [workspace.vault / SETTINGS_FILE, workspace.vault / TYPES_FILE]
    named = [root / CONFIG_FILE, root / ACCESS_FILE, root / ".gitignore", *settings, *manifests]
    entries = [entry for manifest in manifests for entry in _sources(manifest)]
    named += [path for entry in entries for path in (*_matches(root, entry), root / entry)]
    # A glob that starts in the workspace itself would take in the outputs.
    globs = (posixpath.dirname(entry) for entry in entries if is_glob(entry) and not is_glob(entry.partition("/")[0]))
    source_folders = frozenset(path.resolve() for glob in globs for path in _matches(root, glob) if path.is_dir())
    files = {path for name in named for real in [Path(os.path.realpath(name))] for path in (real, *real.parents)}
    files -= {root, *root.parents}
    outputs = frozenset([workspace.site, workspace.snapshots, workspace.state])
    vault_folders = frozenset(_folders(workspace.vault, outputs))
    watched = vault_folders | source_folders | {path.parent for path in files if path.parent.is_dir()}
    return _Inputs(vault_folders, frozenset(files), source_folders, watched, outputs)


def _sources(manifest: Path) -> Iterator[str]:
    """Read leniently: the build reports a manifest's faults, and the watch must go on until they are mended."""
    with suppress(OSError, ValueError, msgspec.DecodeError):
        entries = msgspec.json.decode(manifest.read_text("utf-8-sig"), type=_Sources).sources
        yield from (entry for entry in entries if "\0" not in entry)


def _matches(root: Path, glob: str) -> Iterator[Path]:
    with suppress(OSError, ValueError, NotImplementedError):
        yield from root.glob(glob)


def _folders(vault: Path, outputs: frozenset[Path]) -> Iterator[Path]:
    for parent, folders, files in os.walk(vault):
        if Path(parent) in outputs or SITE_MARK in files:
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield Path(parent)
