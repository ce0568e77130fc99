"""What the preview shows. The builder replaces it whole, and the server's threads read it."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from site_builder.diagnostics import Diagnostic
from site_builder.snapshot.model import canonical_json, sha256


@dataclass(frozen=True)
class Site:
    snapshot_id: str
    folder: Path
    base: str
    """The URL path that it is served under, decoded, with a `/` at both ends."""
    warnings: tuple[Diagnostic, ...]


@dataclass(frozen=True)
class Scene:
    site: Site | None = None
    """The last good one."""
    errors: tuple[Diagnostic, ...] = ()
    """Of the last build."""

    @property
    def version(self) -> str:
        """Differs whenever a browser should reload."""
        return sha256(canonical_json([self.site and self.site.snapshot_id, ascii(self.errors)]))


class Stage:
    def __init__(self) -> None:
        self.scene = Scene()
        self._changed = threading.Condition()

    def show(self, scene: Scene) -> None:
        with self._changed:
            old, self.scene = self.scene.site, scene
            self._changed.notify_all()
        if old and old != scene.site:
            shutil.rmtree(old.folder, ignore_errors=True)

    @contextmanager
    def held(self) -> Iterator[Scene]:
        """The scene, whose files stay in place until the block ends."""
        with self._changed:
            yield self.scene

    def wait_for_change(self, version: str, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self.scene.version != version, seconds)
