"""A build. The site and the pointer change last, together; if anything fails before, what was stored is taken back."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from site_builder.building.signals import uninterrupted
from site_builder.building.site_folder import finish_site, require_replaceable, site_writer
from site_builder.building.staging import Staging
from site_builder.building.validate import require_sound, validate
from site_builder.diagnostics import Diagnostic, Refused, in_order
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.records import Pointer
from site_builder.snapshot.store import BUILT, Store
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
    site = site.resolve()
    store = workspace.store()
    require_replaceable(workspace, site)
    made = validate(workspace, rev=rev, strict=strict, progress=progress)
    with Staging(site) as staging, ExitStack() as writing:
        with _adding(made.diagnostics):
            pages = site_writer(workspace, made.public, staging)
            require_sound(pages.warnings, strict=strict)
            pages.write_pages(progress)
            intact = dict(_intact_of_last_build(store))
            writer = writing.enter_context(store.writing())
            for done, snapshot in enumerate((made.public, made.internal)):
                progress("Storing", done, 2)
                writer.add(snapshot, trusted=intact.get(snapshot.manifest.audience))
            pages.write_search_index(progress)
        finish_site(staging.folder)

        require_replaceable(workspace, site)  # Checked again, since someone may have filled it meanwhile.
        with uninterrupted():
            with writing, staging.swapped():
                writer.point(BUILT, Pointer(made.public.id, made.internal.id))
            staging.discard()  # It takes a while, and the build can no longer be called interrupted.
    return Built(made.public, made.internal, in_order([*made.diagnostics, *pages.warnings]))


@contextmanager
def _adding(warnings: tuple[Diagnostic, ...]) -> Iterator[None]:
    """A refusal in the block also reports what was found before it."""
    try:
        yield
    except Refused as refusal:
        raise Refused(*warnings, *refusal.diagnostics) from refusal


def _intact_of_last_build(store: Store) -> Iterator[tuple[str, str]]:
    """Audience and id of each snapshot whose objects are all sound, so that storing need not check them again."""
    with suppress(Refused):
        last = store.pointer(BUILT)
        for snapshot in map(store.open, (last.public, last.internal) if last else ()):
            if not store.lacking(snapshot.manifest.objects()):
                yield snapshot.manifest.audience, snapshot.id
