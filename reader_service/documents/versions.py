"""The published versions of one note."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from reader_service.documents.scope import Scope
from reader_service.documents.snapshots import Snapshots
from reader_service.documents.withdrawal import Withdrawal
from site_builder.snapshot.publications import Publication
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
    shown = ""
    for entry in _up_to(snapshots.log(published), until):
        sources = snapshots.sources.of(entry.internal)
        source = sources.get(nfc(path))
        if source is None:
            continue
        is_edited = not found or found[-1].source_sha256 != source.source_sha256
        if not is_edited and source.markdown_sha256 == shown:
            continue
        if Withdrawal(newest, sources, scope).takes_page(source):
            continue
        shown = source.markdown_sha256
        if is_edited:
            found.append(Version(entry.internal, sources.revision, entry.published_at, source.source_sha256))
        else:
            found[-1] = replace(found[-1], refreshed_in=entry.internal)
    return found[::-1]


def _up_to(log: Sequence[Publication], snapshot_id: str | None) -> Sequence[Publication]:
    ends = [place for place, entry in enumerate(log, 1) if entry.internal == snapshot_id]
    return log[: ends[-1]] if ends else log
