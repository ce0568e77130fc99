"""What the store holds, from its records and pointers alone."""

from datetime import datetime

from msgspec import Struct

from site_builder.diagnostics import Diagnostic, Refused
from site_builder.snapshot.model import Audience
from site_builder.snapshot.store import Store


class Listed(Struct, frozen=True, kw_only=True):
    snapshot_id: str
    audience: Audience
    revision: str | None
    working_draft: bool
    documents: int
    stored_at: datetime
    pointers: list[str]


def list_snapshots(store: Store) -> tuple[list[Listed], list[Diagnostic]]:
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
                pointers=pointers.get(snapshot_id, []),
            )
        )
    return sorted(listed, key=lambda item: item.stored_at, reverse=True), faults
