"""Writes the public site from a public snapshot and nothing else. The same snapshot gives the same bytes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from site_builder.diagnostics import Refused, error
from site_builder.outputs.folders import Difference
from site_builder.outputs.ledger import Entry
from site_builder.outputs.recipes import Recipe
from site_builder.outputs.search.index import INDEX_FOLDER, index_files
from site_builder.outputs.site_files import File, SiteFiles
from site_builder.outputs.urls import UrlPlan
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Snapshot


class SiteWriter:
    """Makes only the files that could differ from the last site's. Every failure is raised as Refused."""

    def __init__(self, files: SiteFiles, difference: Difference, cache: Path | None = None) -> None:
        self._files, self._difference, self._cache = files, difference, cache
        self.warnings = files.warnings

    def write_pages(self, progress: Progress = silent) -> None:
        """Every file but the search index."""
        files, difference = self._files, self._difference
        with explained():
            for done, (name, file) in enumerate(files.files.items(), 1):
                earlier = difference.earlier(name)
                if earlier and file.inputs and earlier.inputs == file.inputs:
                    difference.entries[name] = earlier
                    continue
                self._write(name, file, earlier).inputs = file.inputs
                progress("Writing pages", done, len(files.files))

    def _write(self, name: str, file: File, earlier: Entry | None) -> Entry:
        files, difference = self._files, self._difference
        if attachment := files.attachments.get(name):
            chunks = _chunks(files.snapshot, attachment.sha256)
            return difference.put_object(name, bytes.fromhex(attachment.sha256), chunks, earlier)
        if not isinstance(file.maker, Recipe):
            return difference.put(name, files.read(name), earlier)
        view = file.maker.view(file.key)
        if earlier and earlier.shown == files.renderer.shown(view, earlier.targets):
            difference.entries[name] = earlier
            return earlier
        content, shown, targets = files.renderer.render(file.maker, view)
        entry = difference.put(name, content, earlier)
        entry.shown, entry.targets = shown, targets
        return entry

    def write_search_index(self, progress: Progress = silent) -> None:
        files = self._files
        with explained():
            write_index(files.snapshot, files.plan, files.inputs, self._difference, self._cache, progress)


def write_index(
    snapshot: Snapshot, plan: UrlPlan, inputs: bytes, difference: Difference, cache: Path | None, progress: Progress
) -> None:
    """`inputs` stands for the snapshot's documents and the plan."""
    earlier = {name: difference.earlier(name) for name in difference.known if name.startswith(INDEX_FOLDER)}
    same = {name: entry for name, entry in earlier.items() if entry and entry.inputs == inputs}
    if same and len(same) == len(earlier):
        difference.entries |= same
        return
    for name, content in index_files(snapshot, plan, cache, progress).items():
        difference.put(name, content, earlier.get(name) or difference.earlier(name)).inputs = inputs


def _chunks(snapshot: Snapshot, digest: str) -> Iterator[bytes]:
    """The object is opened only when the first is asked for."""
    yield from snapshot.chunks(digest)


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except OSError as failure:
        message = f"The site could not be written: {failure}. Check the disk's space and the folder's permissions."
        raise Refused(error("site_not_written", message)) from failure
