"""Writes the public site from a public snapshot and nothing else. The same snapshot gives the same bytes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from site_builder.diagnostics import Refused, error
from site_builder.outputs.folders import NewFolder
from site_builder.outputs.output_cache import OutputCache
from site_builder.outputs.search.index import index_files
from site_builder.outputs.site_files import SiteFiles
from site_builder.progress import Progress, silent


class SiteWriter:
    """Fills an empty folder, which the caller then swaps in. Every failure is raised as Refused."""

    def __init__(
        self, files: SiteFiles, folder: Path, *, cache: Path | None = None, previous: Path | None = None
    ) -> None:
        """`previous` is the site that it will replace, whose unchanged files are shared."""
        self._files, self._new, self._cache = files, NewFolder(folder, previous), cache
        self.warnings = files.warnings

    def write_pages(self, progress: Progress = silent) -> None:
        """Every file but the search index."""
        files, new, cache = self._files, self._new, OutputCache(self._cache)
        with _explained():
            for done, name in enumerate(files.names, 1):
                if attachment := files.attachments.get(name):
                    new.copy(name, attachment.sha256, files.snapshot.chunks)
                else:
                    self._write_page(name, cache)
                progress("Writing pages", done, len(files.names))
            cache.save()

    def _write_page(self, name: str, cache: OutputCache) -> None:
        content = earlier = self._new.earlier(name)
        inputs = self._files.inputs(name)
        if content is None or not (inputs and cache.confirms(name, inputs, content)):
            content = self._files.read(name)
            if inputs:
                cache.add(name, inputs, content)
        self._new.write(name, content, earlier)

    def write_search_index(self, progress: Progress = silent) -> None:
        with _explained():
            self._new.write_all(index_files(self._files.snapshot, self._files.plan, self._cache, progress).items())


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as failure:
        message = f"The site could not be written: {failure}. Check the disk's space and the folder's permissions."
        raise Refused(error("site_not_written", message)) from failure
