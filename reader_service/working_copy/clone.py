"""The service's own clone. Whoever changes it holds the workspace lock."""

import os
import posixpath
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType

from reader_service.errors import ServiceError
from reader_service.working_copy.checkout import Checkout
from reader_service.working_copy.git_locks import break_locks, lock_files, wait_for_removal
from reader_service.working_copy.lfs import copy_lfs_objects
from site_builder.diagnostics import Refused, error
from site_builder.source.config import Config
from site_builder.source.model import Vault
from site_builder.source.names import as_path
from site_builder.source.repository import Repository, find_root
from site_builder.source.vault import read_vault
from site_builder.workspace import WORKING_COPY_FOLDER, Workspace

JOURNAL_FILE = "move.json"
READ_ONLY_UPLOAD = "--upload-pack=GIT_NO_LAZY_FETCH=1 GIT_ALLOW_PROTOCOL=none git-upload-pack"
"""For a fetch from a folder. Without it, a partial clone there would download the objects that it lacks."""

_FETCHED = "refs/pressmark/fetched"
"""The checkout's HEAD, under the name that `Upstream.fetched` has for it."""

_SETTINGS = {
    "pressmark.format": "1",
    "core.fsync": "committed,reference",
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
    "core.autocrlf": "false",
    "gc.autoDetach": "false",
    "maintenance.autoDetach": "false",
    "protocol.file.allow": "always",
    "lfs.storage": "lfs",
    "lfs.skipDownloadErrors": "true",
}


@dataclass(frozen=True)
class WorkingCopy:
    repository: Repository
    workspace: Path
    """The workspace's folder in this clone."""
    config: Config

    @classmethod
    def find(cls, checkout: Checkout) -> "WorkingCopy | None":
        root = checkout.workspace.state / WORKING_COPY_FOLDER
        return cls._at(root, checkout) if (root / ".git").is_dir() else None

    @classmethod
    def clone(cls, checkout: Checkout) -> "WorkingCopy":
        """Made under another name and renamed, so a kill leaves no half clone. The checkout's path is not stored."""
        root = checkout.workspace.state / WORKING_COPY_FOLDER
        if root.exists() and any(root.iterdir()):
            message = f"The working copy goes in {root}, which holds other files and no repository. Move it away."
            raise Refused(error("foreign_folder", message))
        aside = root.with_suffix(".incoming")
        shutil.rmtree(aside, ignore_errors=True)
        repository = Repository.create(aside, checkout.repository.object_format())
        for name, value in _SETTINGS.items():
            repository.run("config", "--local", name, value)
        repository.run("update-ref", "HEAD", _fetch(checkout.repository, repository))
        repository.run("read-tree", "--reset", "-u", "--no-recurse-submodules", "HEAD")
        aside.replace(root)
        return cls._at(root, checkout)

    @classmethod
    def _at(cls, root: Path, checkout: Checkout) -> "WorkingCopy":
        workspace = checkout.workspace
        return cls(Repository(root, workspace.memory, is_own=True), root / checkout.prefix, workspace.config)

    def head(self) -> str:
        return _commit(self.repository, "HEAD")

    def read_vault(
        self, commit: str, config: Config, overlay: Mapping[str, bytes | None] = MappingProxyType({})
    ) -> Vault:
        return read_vault(self.workspace, commit, config, overlay, self.repository.memory)

    @property
    def private(self) -> Path:
        """Pressmark's own files, where neither git nor Obsidian looks."""
        return self.repository.root / ".git/pressmark"

    def tree_path(self, workspace_path: str) -> str:
        """From the repository's root, in NFC."""
        prefix = self.workspace.relative_to(self.repository.root).as_posix()
        return as_path(posixpath.normpath(posixpath.join(prefix, workspace_path)))

    def workspace_path(self, name: str) -> str:
        return posixpath.relpath(f"/{as_path(name)}", f"/{self.tree_path('.')}")

    def has_unfinished_publish(self) -> bool:
        return (self.private / JOURNAL_FILE).exists()

    def require_idle(self) -> None:
        """Refuses while another git command, such as an Obsidian plugin's, holds the index."""
        if not wait_for_removal([self.repository.root / ".git/index.lock"]):
            message = "Another git command is using the working copy. If none runs, delete its .git/index.lock."
            raise Refused(error("working_copy_busy", message))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Removes git's lock files, but only after a killed writer: others may run git here. See `recovery.writing`."""
        mark = self.repository.root / ".git/pressmark-writing"
        if mark.exists():
            break_locks(lock_files(self.repository.root / ".git"))
        mark.touch()
        try:
            yield
        finally:
            mark.unlink()


def find_copy(workspace: Workspace) -> WorkingCopy | None:
    return WorkingCopy.find(Checkout.of(workspace)) if find_root(workspace.root) else None


def require_copy(copy: WorkingCopy | None) -> WorkingCopy:
    if copy is None:
        raise ServiceError("unavailable", "This host has no working copy. Ask the one that publishes.")
    return copy


def _fetch(source: Repository, target: Repository) -> str:
    options = ("--quiet", "--no-tags", "--no-recurse-submodules", "--update-shallow")
    try:
        target.run("fetch", *options, READ_ONLY_UPLOAD, str(source.root), f"+HEAD:{_FETCHED}")
    except Refused as refusal:
        source.require_nothing_missing(refusal.diagnostics[0].message)
        raise
    commit = _commit(target, _FETCHED)
    copy_lfs_objects(source, target, commit)
    return commit


def _commit(repository: Repository, ref: str) -> str:
    if (commit := repository.commit(ref)) is None:
        message = f"The working copy has lost {ref}. Move {repository.root} away, and `pressmark sync` makes a new one."
        raise Refused(error("damaged_working_copy", message))
    return commit
