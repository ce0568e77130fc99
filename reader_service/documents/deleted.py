"""The notes that an earlier publication had and the newest has not."""

from datetime import datetime
from itertools import pairwise

from msgspec import Struct

from reader_service.documents.permissions import Permissions
from reader_service.documents.scope import Scope
from reader_service.documents.snapshots import Snapshots
from reader_service.documents.withdrawal import Withdrawal


class DeletedNote(Struct, frozen=True):
    path: str
    deleted_at: datetime


def deleted_notes(snapshots: Snapshots, scope: Scope) -> list[DeletedNote]:
    """Most recently deleted first. Hidden and withdrawn notes are left out."""
    published = snapshots.published()
    newest = snapshots.open(published.newest.internal)
    found: dict[str, DeletedNote] = {}
    for later, earlier in pairwise(reversed(snapshots.log(published))):
        before, after = (snapshots.sources.of(entry.internal) for entry in (earlier, later))
        withdrawal = Withdrawal(newest, before)
        permissions = Permissions(scope, snapshots.areas_by_sources(earlier.internal, newest.id))
        for source in before.apart_from(after).values():
            if source.path not in newest.documents and permissions.allows(source) and not withdrawal.takes_page(source):
                found.setdefault(source.path, DeletedNote(source.path, later.published_at))
    return list(found.values())
