"""What the preview shows. The builder replaces it whole, and the server's threads read it."""

import threading
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from site_builder.diagnostics import Diagnostic
from site_builder.outputs.search.index import INDEX_FOLDER, index_files
from site_builder.outputs.site_files import SiteFiles
from site_builder.snapshot.model import canonical_json, sha256


@dataclass(frozen=True)
class Site:
    files: SiteFiles
    cache: Path | None

    @property
    def snapshot_id(self) -> str:
        return self.files.snapshot.id

    @property
    def base(self) -> str:
        """The URL path that it is served under, decoded, with a `/` at both ends."""
        return unquote(urlsplit(self.files.snapshot.manifest.site.url).path).rstrip("/") + "/"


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
        self._indexing = threading.Lock()
        self._indexed: str | None = None
        self._index: dict[str, bytes] = {}

    def show(self, scene: Scene) -> None:
        with self._changed:
            self.scene = scene
            self._changed.notify_all()

    def read(self, site: Site, name: str) -> bytes | None:
        """A file is made when a browser asks for it, the search index too, so a save waits for neither."""
        if name in site.files.names:
            return site.files.read(name)
        if not name.startswith(INDEX_FOLDER):
            return None
        with self._indexing:
            if self._indexed != site.snapshot_id and site is self.scene.site:
                self._index = index_files(site.files.snapshot, site.files.plan, site.cache)
                self._indexed = site.snapshot_id
            return self._index.get(name) if self._indexed == site.snapshot_id else None

    def wait_for_change(self, version: str, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self.scene.version != version, seconds)
