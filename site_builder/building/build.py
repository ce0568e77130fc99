"""A build. The site and the pointer change last, together; if anything fails before, what was stored is taken back."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from site_builder.building.replaceable import require_replaceable
from site_builder.building.signals import uninterrupted
from site_builder.building.site_update import SiteUpdate
from site_builder.building.validate import require_sound, validate
from site_builder.diagnostics import Diagnostic, Refused, in_order
from site_builder.outputs.site_files import SiteFiles
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.records import Pointer
from site_builder.snapshot.store import BUILT
from site_builder.workspace import Workspace


@dataclass(frozen=True)
class Built:
    public: Snapshot
    internal: Snapshot
    warnings: tuple[Diagnostic, ...]


def build_workspace(
    workspace: Workspace, site: Path, *, rev: str | None = None, strict: bool = False, progress: Progress = silent
) -> Built:
    """The caller holds the workspace lock."""
    store = workspace.store()
    listing = require_replaceable(workspace, site.resolve())
    made = validate(workspace, rev=rev, strict=strict, progress=progress)
    with ExitStack() as stack, ExitStack() as writing:
        with _adding(made.diagnostics):
            files = SiteFiles(made.public)
            require_sound(files.warnings, strict=strict)
            update = SiteUpdate(stack, workspace, listing, files, ledger="site-ledger", keeps_twin=True)
            update.write_pages(progress)
            writer = writing.enter_context(store.writing())
            for done, snapshot in enumerate((made.public, made.internal)):
                progress("Storing", done, 2)
                writer.add(snapshot)
            update.complete(progress)
        with uninterrupted():
            with writing, update.swapped():
                writer.point(BUILT, Pointer(made.public.id, made.internal.id))
            update.settle()  # It takes a while, and the build can no longer be called interrupted.
    return Built(made.public, made.internal, in_order([*made.diagnostics, *files.warnings]))


@contextmanager
def _adding(warnings: tuple[Diagnostic, ...]) -> Iterator[None]:
    """A refusal in the block also reports what was found before it."""
    try:
        yield
    except Refused as refusal:
        raise Refused(*warnings, *refusal.diagnostics) from refusal
