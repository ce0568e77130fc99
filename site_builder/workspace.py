"""A workspace on disk: where its parts are, and the lock that its writers take."""

import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from site_builder.diagnostics import Refused, error
from site_builder.snapshot.blobs import FileBlobs
from site_builder.snapshot.publications import Publications
from site_builder.snapshot.store import STORE_ENTRIES, STORE_FOLDER, Store
from site_builder.source.config import CONFIG_FILE, Config, load_config

SITE_FOLDER = "site"
MANIFESTS_FOLDER = "manifests"


@dataclass(frozen=True)
class Workspace:
    """Every path that it gives is absolute, with symbolic links resolved."""

    root: Path
    config: Config

    @classmethod
    def at(cls, root: Path) -> "Workspace":
        return cls(root.resolve(), load_config(root))

    @property
    def vault(self) -> Path:
        return (self.root / self.config.content).resolve()

    @property
    def manifests(self) -> Path:
        return (self.root / MANIFESTS_FOLDER).resolve()

    @property
    def site(self) -> Path:
        return (self.root / SITE_FOLDER).resolve()

    @property
    def snapshots(self) -> Path:
        return (self.root / STORE_FOLDER).resolve()

    @property
    def state(self) -> Path:
        return (self.root / self.config.state_dir).resolve()

    def store(self) -> Store:
        # The store hides its folder from git, which must not happen to a folder of the user's.
        names = {path.name for path in self.snapshots.glob("[!.]*")} - {"README.md"}
        if names and names.isdisjoint(STORE_ENTRIES):
            message = f"The snapshot store goes here, but this folder holds {min(names)}. Rename the folder."
            raise Refused(error("foreign_folder", message, STORE_FOLDER))
        return Store(FileBlobs(self.snapshots))

    def publications(self) -> Publications:
        return Publications(FileBlobs(self.snapshots))

    def make_state(self) -> Path:
        """The state folder, closed to other users and hidden from git."""
        state = self.state
        if any(part.is_relative_to(state) for part in (self.root, self.vault, self.manifests, self.snapshots)):
            message = "`state_dir` names a folder that holds other parts of the workspace. Give it one of its own."
            raise Refused(error("invalid_config", message, CONFIG_FILE))
        state.mkdir(mode=0o700, parents=True, exist_ok=True)
        if stat.S_IMODE(state.stat().st_mode) & 0o077:
            state.chmod(0o700)
        if not (state / ".gitignore").exists():
            (state / ".gitignore").write_bytes(b"*\n")
        return state

    def cache(self) -> Path | None:
        """None where it cannot be made: a read-only workspace can still be checked."""
        try:
            return self.make_state() / "cache"
        except OSError:
            return None

    @contextmanager
    def locked(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """One writer at a time. The operating system holds the lock, so a kill releases it."""
        lock = FileLock(self.make_state() / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
        try:
            yield
        finally:
            lock.release()


def find_root(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / CONFIG_FILE).is_file()), None)
