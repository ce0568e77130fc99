"""What the store holds, from its records and pointers alone."""

from collections.abc import Iterable
from datetime import datetime

from msgspec import Struct

from site_builder.diagnostics import Diagnostic, Refused
from site_builder.snapshot.model import Audience
from site_builder.snapshot.publications import Publication
from site_builder.snapshot.store import Store


class Listed(Struct, frozen=True, kw_only=True):
    snapshot_id: str
    audience: Audience
    revision: str | None
    working_draft: bool
    documents: int
    stored_at: datetime
    published_at: datetime | None
    """When it was last published, if ever."""
    pointers: list[str]


def list_snapshots(store: Store, log: Iterable[Publication] = ()) -> tuple[list[Listed], list[Diagnostic]]:
    """Newest first. What cannot be read is a diagnostic, and hides nothing else."""
    faults: list[Diagnostic] = []
    pointers: dict[str, list[str]] = {}
    for name in store.pointers():
        try:
            pointer = store.pointer(name)
        except Refused as refusal:
            faults += refusal.diagnostics
            continue
        for snapshot_id in (pointer.public, pointer.internal) if pointer else ():
            pointers.setdefault(snapshot_id, []).append(name)

    published = {snapshot_id: entry.published_at for entry in log for snapshot_id in (entry.public, entry.internal)}
    listed: list[Listed] = []
    for snapshot_id in store.ids():
        try:
            record = store.record(snapshot_id)
        except Refused as refusal:
            faults += refusal.diagnostics
            continue
        listed.append(
            Listed(
                snapshot_id=snapshot_id,
                audience=record.audience,
                revision=record.revision,
                working_draft=record.working_draft,
                documents=record.documents,
                stored_at=record.stored_at,
                published_at=published.get(snapshot_id),
                pointers=pointers.get(snapshot_id, []),
            )
        )
    return sorted(listed, key=lambda item: item.stored_at, reverse=True), faults
