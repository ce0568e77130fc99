"""Makes an event when syncs begin to go wrong, and none while they go on so."""

from sqlalchemy import delete, insert, select

from reader_service.database.connection import Database
from reader_service.database.tables import announced_sync
from reader_service.outbox import rows as outbox
from reader_service.outbox.events import Event, Page
from reader_service.sync.status import SyncStatus, read_status, status_for_publishers
from site_builder.areas import Reader
from site_builder.workspace import Workspace

_CLASH = "merge_conflict"
_HELD = "publishing_held"
"""Every sync fails during a hold, which an operator asked for."""


def announce_troubles(workspace: Workspace, database: Database) -> None:
    """It reads how the last sync ended, so it also learns of those that a command ran."""
    status = read_status(workspace)
    troubles = _troubles(status)
    with database.read() as connection:
        announced = set(connection.scalars(select(announced_sync.c.trouble)))
    # A sync that fails early does not get as far as an older trouble, which has not ended for that.
    known = announced | troubles.keys() if status.state == "failed" else set(troubles)
    if known == announced:
        return
    with database.write() as connection:
        connection.execute(delete(announced_sync))
        for key in sorted(known):
            connection.execute(insert(announced_sync).values(trouble=key))
            if key not in announced:
                trouble, pages = troubles[key]
                outbox.record(connection, Event("sync", pages, trouble=trouble))


def still_troubles(workspace: Workspace, reader: Reader, event: Event) -> bool:
    """Whether this reader would find it on the sync page."""
    status = status_for_publishers(workspace, reader)
    if event.trouble == "clash":
        return any(found.code == _CLASH and found.path in ("", event.pages[0].path) for found in status.diagnostics)
    return status.state == event.trouble


def _troubles(status: SyncStatus) -> dict[str, tuple[str, tuple[Page, ...]]]:
    """Each key stays the same for as long as its trouble lasts."""
    if status.state != "failed":
        return {"withheld": ("withheld", ())} if status.state == "withheld" else {}
    errors = [found for found in status.diagnostics if found.severity == "error" and found.code != _HELD]
    troubles: dict[str, tuple[str, tuple[Page, ...]]] = {
        f"clash {found.path}": ("clash", (Page(found.path),)) for found in errors if found.code == _CLASH
    }
    if any(found.code != _CLASH for found in errors):
        troubles[f"failed since {status.succeeded_at}"] = "failed", ()
    return troubles
