"""What a publish would show for the first time: to the public, or to people outside an area."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial

from reader_service.changes.manifest_moves import PublicEntry
from reader_service.errors import ServiceError
from reader_service.publishing.bases import embedders
from reader_service.publishing.crossings import Crossing, file_crossings, note_crossings
from reader_service.publishing.moves import Moves
from reader_service.publishing.stored_paths import StoredPaths, adds_no_file, newest_paths, stored_paths
from reader_service.working_copy.contents import blobs_of
from site_builder.areas import Reader
from site_builder.diagnostics import Refused
from site_builder.media import is_base
from site_builder.pipeline.snapshots import Made
from site_builder.snapshot.model import Snapshot
from site_builder.source.model import Vault
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace


@dataclass(frozen=True)
class Exposure:
    public: list[str]
    crossings: list[Crossing]
    public_entries: Sequence[PublicEntry] = ()
    stays_public: Sequence[str] = ()
    """Those of `public` that are new paths of pages which are public already."""

    @property
    def opened(self) -> list[str]:
        """All that gains readers."""
        return sorted({*self.public, *(crossing.path for crossing in self.crossings if crossing.gains)})

    @property
    def paths(self) -> list[str]:
        """All that needs a confirmation."""
        return sorted({*self.opened, *(entry.to_confirm for entry in self.public_entries)})


def exposure_of(
    workspace: Workspace,
    vault: Vault,
    made: Made,
    moves: Moves | None = None,
    reader: Reader | None = None,
    public_entries: Sequence[PublicEntry] = (),
) -> Exposure:
    """Compared with the newest publication. With a `reader`, it names only what they read, or else it raises."""
    gains = _gains(workspace, vault, made, moves, reader)
    # A successor is among the moves too, but is a new page beside the old one.
    renames = {new: old for new, old in (moves or {}).items() if old not in made.internal.documents}
    return replace(gains, public_entries=public_entries, stays_public=_staying(workspace, gains.public, renames))


def _staying(workspace: Workspace, public: list[str], moves: Moves) -> list[str]:
    moved = [path for path in public if path in moves]
    if not (moved and (published := workspace.publications().current())):
        return []
    before = stored_paths(workspace, published.newest.public).by_path
    return [path for path in moved if moves[path] in before]


def _gains(workspace: Workspace, vault: Vault, made: Made, moves: Moves | None, reader: Reader | None) -> Exposure:
    public = _newly_public(workspace, vault, made.public)
    try:
        before = newest_paths(workspace)
        if not (before.areas or vault.areas):
            return Exposure(public, [])
        notes = list(note_crossings(workspace, before, vault, made.internal, moves or {}))
    except Refused:
        if reader is not None:
            raise
        return Exposure(public, [])  # The store is damaged, and an operator's sync is what repairs it.
    shown = {*made.public.attachments, *(document.source_path for document in made.public.documents.values())}
    files = [found for found in file_crossings(before, vault, made.internal, reader) if found.path not in shown]

    def is_hidden(path: str, former_path: str) -> bool:
        return reader is not None and not reader.reads((*before.areas_at(former_path), *vault.areas_at(path)))

    opened = [(crossing.path, crossing.former_path) for crossing in notes if crossing.gains]
    if any(is_hidden(*paths) for paths in (*opened, *((path, path) for path in public if path in before.by_path))):
        message = "A commit in the working copy opens notes that you cannot read. Publish again after the next sync."
        raise ServiceError("unavailable", message)
    return Exposure(public, [*(found for found in notes if not is_hidden(found.path, found.former_path)), *files])


def _newly_public(workspace: Workspace, vault: Vault, public: Snapshot) -> list[str]:
    """Pages and attachments by vault path, and snippets and what pointer pages show by workspace path.

    An embedded base counts whenever an edit of it changes a public page, since nothing in it says that it is public.
    """
    published = workspace.publications().current()
    if published and published.newest.public == public.id:
        return []
    snippets = vault.public.snippet_paths() if vault.config.markdown.mkdocs else set()
    if published is None:
        return sorted(_new_files(vault, public, StoredPaths([], [])) | snippets)
    stored, commit = published.newest.public, published.newest.commit
    before = partial(stored_paths, workspace, stored)
    files = set() if adds_no_file(workspace, stored, public) else _new_files(vault, public, before())
    snippets -= _public_snippets(vault, commit) if snippets else set()
    return sorted(files | snippets | _telling_bases(vault, public, before, commit))


def _new_files(vault: Vault, public: Snapshot, before: StoredPaths) -> set[str]:
    pages = public.documents.keys() - {document.path for document in before.documents}
    attachments = public.attachments.keys() - {attachment.path for attachment in before.attachments}
    sources = {note.pointed.path for note in vault.public.notes if note.pointed}
    return pages | attachments | (sources - {document.source_path for document in before.documents})


def _public_snippets(vault: Vault, commit: str) -> set[str]:
    """A snapshot does not name them, so the commit that it was made from is read."""
    tree = vault.files.tree
    try:
        return read_vault(tree.root / tree.prefix, commit).public.snippet_paths()
    except Refused:
        return set()


def _telling_bases(vault: Vault, public: Snapshot, before: Callable[[], StoredPaths], commit: str) -> set[str]:
    """The embedded bases that differ from `commit`, and that are shown on a page which differs from `before`."""
    files, repository = vault.files, vault.files.tree.repository
    paths = files.tree.memory.latest(_bases_among, vault.paths)
    bases = {path: files.real(path) for path in paths}
    if not bases or repository is None:
        return set()
    then = blobs_of(repository, commit).files.entries if repository.commit(commit) else {}
    blobs = {path: then[path].blob for path in map(files.tree_path, filter(None, bases.values())) if path in then}
    edited = [path for path, real in bases.items() if real and blobs.get(files.tree_path(real)) != files.blob(path)]
    if not (edited := [path for path in edited if path not in public.documents]):
        return set()
    bodies = {document.path: document.body_sha256 for document in before().documents}
    changed = (document for document in public.manifest.documents if bodies.get(document.path) != document.body_sha256)
    shown = {path for document in changed for path in (document.path, *document.embeds)}
    return {base for base, notes in embedders(vault, vault.public, edited).items() if not notes.isdisjoint(shown)}


def _bases_among(paths: Sequence[str]) -> list[str]:
    return list(filter(is_base, paths))


def require_confirmed(exposure: Exposure, confirmed: Collection[str]) -> None:
    if unconfirmed := sorted(set(exposure.paths).difference(confirmed)):
        first, others = unconfirmed[0], f" and {len(unconfirmed) - 1:,} more" if len(unconfirmed) > 1 else ""
        what = f"make {first}{others} public" if first in exposure.public else f"let more people read {first}{others}"
        if first not in exposure.opened:
            what = f"change the line of the public manifest that names {first}{others}"
        message = f"This would {what}. To agree, repeat the paths in confirm_public."
        lists = {
            "crossings": exposure.crossings,
            "public_entries": list(exposure.public_entries),
            "stays_public": list(exposure.stays_public),
        }
        details = {name: found for name, found in lists.items() if found}
        raise ServiceError("exposure_unconfirmed", message, paths=exposure.paths, **details)
