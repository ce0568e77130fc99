"""The published versions of one note."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from reader_service.documents.permissions import Permissions
from reader_service.documents.scope import Scope
from reader_service.documents.snapshots import Snapshots
from reader_service.documents.withdrawal import Withdrawal
from site_builder.snapshot.model import sha256
from site_builder.snapshot.publications import Publication
from site_builder.snapshot.unlinking import unlink_markdown
from site_builder.source.names import nfc


class Version(Struct, frozen=True):
    """A source, and the first snapshot that shows it."""

    snapshot_id: str
    revision: str | None
    published_at: datetime
    source_sha256: str
    refreshed_in: str | None = None
    """The last snapshot in which the page changed with this same source: through a query, an embed or a link."""


def versions(snapshots: Snapshots, scope: Scope, path: str, until: str | None = None) -> list[Version]:
    """Newest first, one for each change of the source. `until` leaves out what was published after that snapshot."""
    published = snapshots.published()
    newest = snapshots.open(published.newest.internal)
    found: list[Version] = []
    stored = shown = ""
    for entry in _up_to(snapshots.log(published), until):
        sources = snapshots.sources.of(entry.internal)
        source = sources.get(nfc(path))
        if source is None:
            continue
        is_edited = not found or found[-1].source_sha256 != source.source_sha256
        if not is_edited and source.markdown_sha256 == stored:
            continue
        permissions = Permissions(scope, snapshots.areas_by_sources(entry.internal, newest.id))
        if not permissions.allows(source) or Withdrawal(newest, sources).takes_page(source):
            continue
        before, stored = shown, source.markdown_sha256
        shown = stored
        if permissions.is_narrow:
            # A link to a hidden note changes with that note's headings, which must not count.
            shown = sha256(unlink_markdown(snapshots.store.read(stored).decode(), permissions.hides).encode())
        if is_edited:
            found.append(Version(entry.internal, sources.revision, entry.published_at, source.source_sha256))
        elif shown != before:
            found[-1] = replace(found[-1], refreshed_in=entry.internal)
    return found[::-1]


def is_closed(snapshots: Snapshots, scope: Scope, path: str) -> bool:
    published, path = snapshots.published(), nfc(path)
    newest_id = published.newest.internal
    if scope.reads(snapshots.newest(newest_id).areas.all):
        return False
    ids = (entry.internal for entry in reversed(snapshots.log(published)))
    last = next((snapshot_id for snapshot_id in ids if path in snapshots.sources.of(snapshot_id)), None)
    return last is not None and Permissions(scope, snapshots.areas_by_sources(last, newest_id)).hides(path)


def _up_to(log: Sequence[Publication], snapshot_id: str | None) -> Sequence[Publication]:
    ends = [place for place, entry in enumerate(log, 1) if entry.internal == snapshot_id]
    return log[: ends[-1]] if ends else log
