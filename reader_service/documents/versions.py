"""The published versions of one note."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from reader_service.documents.library import Library
from reader_service.documents.view import View
from reader_service.documents.withdrawal import Withdrawal
from reader_service.errors import ServiceError
from site_builder.snapshot.publications import Publication
from site_builder.source.names import nfc


class Version(Struct, frozen=True):
    """A source, and the first snapshot that shows it."""

    snapshot_id: str
    revision: str | None
    published_at: datetime
    source_sha256: str


def versions(library: Library, path: str, until: str | None = None) -> list[Version]:
    """Newest first, one for each change of the source. `until` leaves out what was published after that snapshot."""
    published = library.published()
    newest = library.open(published.newest.internal)
    found: list[Version] = []
    for entry in _up_to(library.log(published), until):
        sources = library.sources.of(entry.internal)
        source = sources.get(nfc(path))
        if source is None or (found and found[-1].source_sha256 == source.source_sha256):
            continue
        if not Withdrawal(newest, sources).takes(source.path, *source.embeds):
            found.append(Version(entry.internal, sources.revision, entry.published_at, source.source_sha256))
    return found[::-1]


def versions_in(library: Library, view: View, path: str) -> list[Version]:
    """As far as the view's snapshot, which may no longer have the note. An error if there are none."""
    if view.whole.find(path):
        path = view.document(path).path
    if found := versions(library, path, until=view.snapshot.id):
        return found
    raise ServiceError("not_found", "No such document was published.")


def _up_to(log: Sequence[Publication], snapshot_id: str | None) -> Sequence[Publication]:
    ends = [place for place, entry in enumerate(log, 1) if entry.internal == snapshot_id]
    return log[: ends[-1]] if ends else log
