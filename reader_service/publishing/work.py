"""What a pending publish of drafts stores, and what becomes of the drafts when it ends."""

from collections.abc import Callable

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, update

from reader_service.database.tables import drafts
from reader_service.drafts import rows as draft_rows
from reader_service.drafts.deletions import end_deletion
from reader_service.drafts.model import Draft, Upload
from reader_service.drafts.reviews import announce_published
from reader_service.errors import ServiceError
from reader_service.operations import rows as operations
from site_builder.snapshot.model import sha256


class DraftWork(Struct, frozen=True, kw_only=True):
    format: int = 1
    drafts: list[Draft]
    """As they were when the publish was asked for."""
    message: str
    confirm_public: list[str]
    mend_links: bool | list[str] = False


def decode(work: bytes | None) -> DraftWork:
    return msgspec.json.decode(work or b"", type=DraftWork)


def succeed(connection: Connection, operation_id: str, snapshot_id: str, commit: str, used: tuple[Upload, ...]) -> None:
    operation = operations.find(connection, operation_id)
    if operation is None or operation.state != "pending":
        return
    if operation.kind == operations.PUBLISH:
        closed = decode(operation.work).drafts
        for published in closed:
            _close(connection, published)
        announce_published(connection, operation, closed)
    for upload in used:
        draft_rows.remove_upload(connection, upload)
    operations.succeed(connection, operation_id, {"snapshot_id": snapshot_id, "revision": commit})


def fail(connection: Connection, operation_id: str, refusal: ServiceError) -> None:
    connection.execute(update(drafts).where(drafts.c.publishing == operation_id).values(publishing=None))
    operations.fail(connection, operation_id, refusal)


def replace_draft(connection: Connection, old: Draft, new: Draft, change: Callable[[Draft], Draft]) -> None:
    """A publish that waits its turn has a copy of its own of the draft, which needs the same change."""
    operation = operations.find(connection, old.publishing) if old.publishing else None
    if operation is None or operation.state != "pending":
        return

    def changed(asked: Draft) -> Draft:
        if (asked.user_id, asked.path) != (old.user_id, old.path):
            return asked
        return replace(change(asked), revision=new.revision if asked.revision == old.revision else asked.revision)

    work = decode(operation.work)
    operations.set_work(
        connection, operation.id, msgspec.json.encode(replace(work, drafts=[*map(changed, work.drafts)]))
    )


def _close(connection: Connection, published: Draft) -> None:
    draft = draft_rows.find(connection, published.user_id, published.path)
    if draft is None:
        return
    if draft.revision == published.revision:
        (end_deletion if published.deletes else draft_rows.close)(connection, draft)
        return
    # Saved again meanwhile. If the commit holds more than the draft did (a rewritten link), that shows as a conflict.
    values: dict[str, object] = {"publishing": None}
    if draft.source_sha256 == published.source_sha256:
        base = None if published.deletes else published.data
        values |= {"base": base, "source_sha256": None if base is None else sha256(base)}
    for name in ("renamed_to", "supersedes"):
        if getattr(draft, name) == getattr(published, name):
            values[name] = None
    draft_rows.annotate(connection, draft, **values)
