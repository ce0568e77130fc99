"""Writes down where each link's note has gone, since a prune removes the snapshots that tell."""

from reader_service.database.connection import Database
from reader_service.documents.library import Library
from reader_service.documents.whereabouts import Whereabouts
from reader_service.operations.background import Background
from reader_service.shares import rows
from reader_service.shares.model import Share
from site_builder.snapshot.publications import Published
from site_builder.workspace import Workspace

_POLL_SECONDS, _RETRY_SECONDS = 5, 60


def path_now(share: Share, whereabouts: Whereabouts, published: Published) -> str | None:
    """`published` must have been read after the link, or it may lack the link's snapshot."""
    path, since = (share.tracked_path, share.tracked_to) if share.tracked_to else (share.path, share.snapshot_id)
    return path and whereabouts.path_now(path, since, published)


def share_tracker(workspace: Workspace, database: Database, library: Library) -> Background:
    """It watches the pointer, which commands and other servers move too."""
    whereabouts, done = Whereabouts(library), ""

    def chore() -> float:
        nonlocal done
        seen = workspace.impatient.publications().current()
        if seen and seen.internal != done:
            with database.read() as connection:
                shares = rows.made_by(connection, None)
            _track(database, shares, whereabouts, library.published())
            done = seen.internal
        return _POLL_SECONDS

    return Background("share links", chore, _RETRY_SECONDS)


def _track(database: Database, shares: list[Share], whereabouts: Whereabouts, published: Published) -> None:
    behind = [share for share in shares if (share.tracked_to or share.snapshot_id) != published.internal]
    # After a rollback, the served snapshot is older than those that the links have reached.
    if behind and published.serves(published.newest):
        paths = {share.id: path_now(share, whereabouts, published) for share in behind}
        with database.write() as connection:
            rows.note_paths(connection, published.internal, paths)
