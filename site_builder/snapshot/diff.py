"""What differs between two snapshots."""

from collections.abc import Mapping

from msgspec import Struct

from site_builder.snapshot.model import Snapshot


class Changes(Struct, frozen=True):
    added: list[str]
    removed: list[str]
    changed: list[str]


class Difference(Struct, frozen=True):
    documents: Changes
    attachments: Changes
    other: list[str]
    """What else differs: the names of the manifest's fields, and `order` for the navigation."""


def compare(old: Snapshot, new: Snapshot) -> Difference:
    fields = [name for name in old.manifest.__struct_fields__ if name not in ("documents", "attachments")]
    other = [name for name in fields if getattr(old.manifest, name) != getattr(new.manifest, name)]
    if _shared_paths(old, new) != _shared_paths(new, old):
        other.append("order")
    return Difference(_changes(old.documents, new.documents), _changes(old.attachments, new.attachments), other)


def _shared_paths(snapshot: Snapshot, other: Snapshot) -> list[str]:
    return [path for path in snapshot.documents if path in other.documents]


def _changes(old: Mapping[str, object], new: Mapping[str, object]) -> Changes:
    return Changes(
        added=sorted(new.keys() - old.keys()),
        removed=sorted(old.keys() - new.keys()),
        changed=sorted(path for path in old.keys() & new.keys() if old[path] != new[path]),
    )
