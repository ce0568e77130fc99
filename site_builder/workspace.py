"""A workspace on disk: where its parts are, and the lock that its writers take."""

import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from filelock import FileLock

from site_builder.diagnostics import Refused, error
from site_builder.environment import STORE_URL, Environment
from site_builder.host import HOST_FILE, Host, this_host
from site_builder.locks import holding
from site_builder.memory_cache import MemoryCache
from site_builder.snapshot.blobs import Blobs, FileBlobs
from site_builder.snapshot.cached_blobs import CachedBlobs
from site_builder.snapshot.file_ledger import FileLedger
from site_builder.snapshot.ledger import BucketLedger
from site_builder.snapshot.publications import Publications
from site_builder.snapshot.store import STORE_ENTRIES, STORE_FOLDER, Store
from site_builder.source.config import CONFIG_FILE, Config, load_config

if TYPE_CHECKING:
    from site_builder.snapshot.bucket import BucketBlobs

SITE_FOLDER = "site"
MANIFESTS_FOLDER = "manifests"
WORKING_COPY_FOLDER = "source"
"""The service's clone, in the state folder."""


@dataclass(frozen=True)
class Workspace:
    """Every path that it gives is absolute, with symbolic links resolved."""

    root: Path
    config: Config
    environment: Environment = field(default_factory=Environment)
    memory: MemoryCache = field(default_factory=MemoryCache, compare=False, repr=False)
    """Shared by all builds that are given this object."""
    patient: bool = field(default=True, compare=False)
    """Whether to outlast a short outage of the bucket."""

    @classmethod
    def at(cls, root: Path) -> "Workspace":
        return cls.with_config(root, load_config(root))

    @classmethod
    def with_config(cls, root: Path, config: Config) -> "Workspace":
        return cls(root.resolve(), config, Environment.load(root / config.state_dir))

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

    @cached_property
    def impatient(self) -> "Workspace":
        """For work that only reads, where someone waits for the answer or will ask again."""
        return replace(self, patient=False)

    def blobs(self) -> Blobs:
        """Where the store is kept."""
        return self._bucket or FileBlobs(self.snapshots)

    @cached_property
    def _bucket(self) -> "BucketBlobs | None":
        if not self.environment.get(STORE_URL):
            return None
        from site_builder.snapshot.bucket import BucketBlobs  # Slow to import, and most workspaces have none.

        return BucketBlobs(self.environment, patient=self.patient)

    def reader_store(self) -> Store:
        """With a local cache, if it is in a bucket. What stores or checks must see what the bucket itself holds."""
        return Store(CachedBlobs(self._bucket, self.state / "cache")) if self._bucket else self.store()

    def store(self, *, checks_few: bool = False) -> Store:
        """A writer that `checks_few` objects reads those back from a folder, which is quicker than its ledger."""
        # The store hides its folder from git, which must not happen to a folder of the user's.
        names = {path.name for path in self.snapshots.glob("[!.]*")} - {"README.md"}
        if names and names.isdisjoint(STORE_ENTRIES):
            message = f"The snapshot store goes here, but this folder holds {min(names)}. Rename the folder."
            raise Refused(error("foreign_folder", message, STORE_FOLDER))
        cache = self.state / "cache"
        if self._bucket:
            return Store(self._bucket, BucketLedger(self._bucket.etags, cache))
        return Store(self.blobs(), None if checks_few else FileLedger(self.snapshots, cache / "stamps"))

    def publications(self) -> Publications:
        return Publications(self.blobs())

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

    def cache_folder(self) -> Path | None:
        """None where it cannot be made: a read-only workspace can still be checked."""
        try:
            return self.make_state() / "cache"
        except OSError:
            return None

    def claim_bucket(self, *, from_another: bool = False) -> None:
        """The lock is this machine's alone, so only the first to claim a bucket may write to it."""
        if self._bucket is None:
            return
        host = this_host(self.make_state())
        claim = msgspec.json.encode(host)
        if from_another:
            self._bucket.put([(HOST_FILE, claim)])
        elif self._bucket.get(HOST_FILE) is None:
            self._bucket.create(HOST_FILE, claim)
        host.require_to_be(Host.of(self._bucket.get(HOST_FILE) or claim), "bucket")

    @contextmanager
    def locked(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """One writer at a time. The operating system holds the lock, so a kill releases it."""
        with holding(FileLock(self.make_state() / "lock"), on_wait):
            self.claim_bucket()
            yield


def find_root(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / CONFIG_FILE).is_file()), None)
