"""The notes that an earlier publication had and the newest has not."""

from datetime import datetime
from itertools import pairwise

from msgspec import Struct

from reader_service.documents.scope import Scope
from reader_service.documents.snapshots import Snapshots
from reader_service.documents.withdrawal import Withdrawal


class DeletedNote(Struct, frozen=True):
    path: str
    deleted_at: datetime


def deleted_notes(snapshots: Snapshots, scope: Scope) -> list[DeletedNote]:
    """Most recently deleted first. Withdrawn notes are left out."""
    published = snapshots.published()
    newest = snapshots.open(published.newest.internal)
    found: dict[str, DeletedNote] = {}
    for later, earlier in pairwise(reversed(snapshots.log(published))):
        before, after = (snapshots.sources.of(entry.internal) for entry in (earlier, later))
        withdrawal = Withdrawal(newest, before, scope)
        for source in (source for part in before.parts if part not in after.parts for source in part.values()):
            if source.path not in newest.documents and not withdrawal.takes_page(source):
                found.setdefault(source.path, DeletedNote(source.path, later.published_at))
    return list(found.values())
