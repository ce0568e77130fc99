"""Writes the public site from a public snapshot and nothing else. The same snapshot gives the same bytes."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.outputs.folders import NewFolder
from site_builder.outputs.ledger import Ledger
from site_builder.outputs.search.index import indexing
from site_builder.outputs.site_files import SiteFiles
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Snapshot

Meanwhile = Callable[[tuple[Diagnostic, ...]], None]


def write_site(
    snapshot: Snapshot,
    folder: Path,
    progress: Progress = silent,
    *,
    cache: Path | None = None,
    previous: Path | None = None,
    meanwhile: Meanwhile = lambda _: None,
) -> tuple[Diagnostic, ...]:
    """Fills an empty folder, which the caller then swaps in. Gives warnings, or raises Refused.

    `previous` is the site that it will replace, whose unchanged files are shared.
    Pagefind may take longer than the pages, so the caller can have other work done `meanwhile`, knowing the warnings.
    """
    site, new = SiteFiles(snapshot), NewFolder(folder, previous)
    with ExitStack() as stack:
        with _explained():
            finished_index = stack.enter_context(indexing(snapshot, site.plan, cache))
            _write_pages(site, new, Ledger(cache), progress)
        meanwhile(site.warnings)
        progress("Indexing for search", 0, 1)
        with _explained():
            new.write_all(finished_index().items())
        progress("Indexing for search", 1, 1)
    return site.warnings


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as failure:
        message = f"The site could not be written: {failure}. Check the disk's space and the folder's permissions."
        raise Refused(error("site_not_written", message)) from failure


def _write_pages(site: SiteFiles, new: NewFolder, ledger: Ledger, progress: Progress) -> None:
    for done, name in enumerate(site.names, 1):
        content = earlier = new.earlier(name)
        inputs = site.inputs(name)
        if content is None or not (inputs and ledger.confirms(name, inputs, content)):
            content = site.read(name)
            if inputs:
                ledger.enter(name, inputs, content)
        new.write(name, content, earlier)
        progress("Writing pages", done, len(site.names))
    ledger.save()
