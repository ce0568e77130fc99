"""What a publish would show the public for the first time."""

from collections.abc import Collection

import msgspec

from reader_service.errors import ServiceError
from site_builder.snapshot.model import Snapshot
from site_builder.source.model import Vault
from site_builder.workspace import Workspace


class _Entry(msgspec.Struct):
    path: str
    source_path: str = ""


class _Contents(msgspec.Struct):
    """Of a manifest, only the paths: the rest takes most of the time to decode."""

    documents: list[_Entry]
    attachments: list[_Entry]


def newly_public(workspace: Workspace, vault: Vault, public: Snapshot) -> list[str]:
    """Pages and attachments by vault path, and the files that pointer pages show by workspace path."""
    published = workspace.publications().current()
    if published and published.newest.public == public.id:
        return []
    pages, attachments = set(public.documents), set(public.attachments)
    sources = {note.pointed.path for note in vault.public.notes if note.pointed}
    if published:
        before = msgspec.json.decode(workspace.store().manifest_json(published.newest.public), type=_Contents)
        pages -= {document.path for document in before.documents}
        attachments -= {attachment.path for attachment in before.attachments}
        sources -= {document.source_path for document in before.documents}
    return sorted(pages | attachments | sources)


def require_confirmed(paths: list[str], confirmed: Collection[str]) -> None:
    if unconfirmed := sorted(set(paths).difference(confirmed)):
        others = f" and {len(unconfirmed) - 1:,} more" if len(unconfirmed) > 1 else ""
        message = f"This would make {unconfirmed[0]}{others} public. To agree, repeat the paths in confirm_public."
        raise ServiceError("exposure_unconfirmed", message, paths=paths)
