"""Makes an event when syncs begin to go wrong, and none while they go on so."""

from msgspec.structs import replace
from sqlalchemy import delete, insert, select

from reader_service.database.connection import Database
from reader_service.database.tables import announced_sync, users
from reader_service.outbox import rows as outbox
from reader_service.outbox.events import Event, Page
from reader_service.sync.status import SyncStatus, read_status, status_for_publishers
from site_builder.areas import Reader
from site_builder.workspace import Workspace

_HELD = "publishing_held"
"""Every sync fails during a hold, which an operator asked for."""


def announce_troubles(workspace: Workspace, database: Database) -> None:
    """It reads how the last sync ended, so it also learns of those that a command ran."""
    status = read_status(workspace)
    events = _events(status)
    with database.read() as connection:
        announced = set(connection.scalars(select(announced_sync.c.trouble)))
    # A sync that fails early does not get as far as an older trouble, which has not ended for that.
    known = announced | events.keys() if status.trouble == "failed" else set(events)
    if known == announced:
        return
    with database.write() as connection:
        actor = connection.scalar(select(users.c.id).where(users.c.name == status.asked_by)) or ""
        connection.execute(delete(announced_sync))
        for key in sorted(known):
            connection.execute(insert(announced_sync).values(trouble=key))
            if key not in announced:
                outbox.record(connection, replace(events[key], actor=actor))


def still_troubles(workspace: Workspace, reader: Reader, event: Event) -> bool:
    """Whether this reader would find it on the sync page."""
    status = status_for_publishers(workspace, reader)
    if event.trouble == "clashing":
        # The clash of a file that is not published has no path for a publisher.
        return any(clash.path in ("", event.pages[0].path) for clash in status.clashes)
    return status.trouble == event.trouble


def _events(status: SyncStatus) -> dict[str, Event]:
    """Each key stays the same for as long as its trouble lasts."""
    events = {f"clash {each.path}": Event("sync", (Page(each.path),), trouble="clashing") for each in status.clashes}
    if status.trouble == "withheld":
        events["withheld"] = Event("sync", trouble="withheld")
    elif status.trouble == "failed" and all(found.code != _HELD for found in status.diagnostics):
        events[f"failed since {status.succeeded_at}"] = Event("sync", trouble="failed")
    return events
