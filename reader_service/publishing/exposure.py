"""What a publish would show the public for the first time."""

from collections.abc import Collection

from reader_service.errors import ServiceError
from reader_service.publishing.bases import embedders
from reader_service.publishing.stored_paths import StoredPaths, stored_paths
from site_builder.diagnostics import Refused
from site_builder.media import is_base
from site_builder.snapshot.model import Snapshot
from site_builder.source.model import Vault
from site_builder.source.names import as_path
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace


def newly_public(workspace: Workspace, vault: Vault, public: Snapshot) -> list[str]:
    """Pages and attachments by vault path, and snippets and what pointer pages show by workspace path.

    An embedded base counts whenever an edit of it changes a public page, since nothing in it says that it is public.
    """
    published = workspace.publications().current()
    if published and published.newest.public == public.id:
        return []
    pages, attachments = set(public.documents), set(public.attachments)
    sources = {note.pointed.path for note in vault.public.notes if note.pointed}
    snippets = vault.public.snippet_paths()
    if published:
        before = stored_paths(workspace, published.newest.public)
        pages -= {document.path for document in before.documents}
        attachments -= {attachment.path for attachment in before.attachments}
        sources -= {document.source_path for document in before.documents}
        pages |= _telling_bases(vault, public, before, published.newest.commit)
        snippets -= _public_snippets(vault, published.newest.commit) if snippets else set()
    return sorted(pages | attachments | sources | snippets)


def _public_snippets(vault: Vault, commit: str) -> set[str]:
    """A snapshot does not name them, so the commit that it was made from is read."""
    tree = vault.files.tree
    try:
        return read_vault(tree.root / tree.prefix, commit).public.snippet_paths()
    except Refused:
        return set()


def _telling_bases(vault: Vault, public: Snapshot, before: StoredPaths, commit: str) -> set[str]:
    """The embedded bases that differ from `commit`, and that are shown on a page which differs from `before`."""
    files, repository = vault.files, vault.files.tree.repository
    bases = {path: files.real(path) for path in filter(is_base, vault.paths) if path not in public.documents}
    if not bases or repository is None:
        return set()
    then = repository.files(commit) if repository.commit(commit) else ()
    blobs = {as_path(name): blob for name, _, blob, _ in then if is_base(name)}
    edited = [path for path, real in bases.items() if real and blobs.get(files.tree_path(real)) != files.blob(path)]
    bodies = {document.path: document.body_sha256 for document in before.documents}
    changed = (document for document in public.manifest.documents if bodies.get(document.path) != document.body_sha256)
    shown = {path for document in changed for path in (document.path, *document.embeds)}
    return {base for base, notes in embedders(vault, vault.public, edited).items() if not notes.isdisjoint(shown)}


def require_confirmed(paths: list[str], confirmed: Collection[str]) -> None:
    if unconfirmed := sorted(set(paths).difference(confirmed)):
        others = f" and {len(unconfirmed) - 1:,} more" if len(unconfirmed) > 1 else ""
        message = f"This would make {unconfirmed[0]}{others} public. To agree, repeat the paths in confirm_public."
        raise ServiceError("exposure_unconfirmed", message, paths=paths)
