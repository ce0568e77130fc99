"""What a publish would show the public for the first time."""

from collections.abc import Collection

from reader_service.errors import ServiceError
from reader_service.publishing.stored_paths import stored_paths
from site_builder.snapshot.model import Snapshot
from site_builder.source.model import Vault
from site_builder.workspace import Workspace


def newly_public(workspace: Workspace, vault: Vault, public: Snapshot) -> list[str]:
    """Pages and attachments by vault path, and the files that pointer pages show by workspace path."""
    published = workspace.publications().current()
    if published and published.newest.public == public.id:
        return []
    pages, attachments = set(public.documents), set(public.attachments)
    sources = {note.pointed.path for note in vault.public.notes if note.pointed}
    if published:
        before = stored_paths(workspace, published.newest.public)
        pages -= {document.path for document in before.documents}
        attachments -= {attachment.path for attachment in before.attachments}
        sources -= {document.source_path for document in before.documents}
    return sorted(pages | attachments | sources)


def require_confirmed(paths: list[str], confirmed: Collection[str]) -> None:
    if unconfirmed := sorted(set(paths).difference(confirmed)):
        others = f" and {len(unconfirmed) - 1:,} more" if len(unconfirmed) > 1 else ""
        message = f"This would make {unconfirmed[0]}{others} public. To agree, repeat the paths in confirm_public."
        raise ServiceError("exposure_unconfirmed", message, paths=paths)
