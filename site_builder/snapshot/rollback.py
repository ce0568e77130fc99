"""Serves an earlier publication for a while. The caller holds the workspace lock."""

from site_builder.diagnostics import Refused, error
from site_builder.progress import Progress, silent
from site_builder.snapshot.names import nothing_published, short
from site_builder.snapshot.publications import Publications, Published
from site_builder.snapshot.store import Store
from site_builder.snapshot.verify import verify_store


def roll_back(store: Store, publications: Publications, snapshot_id: str, progress: Progress = silent) -> Published:
    published = _current(publications)
    log = publications.log(published)
    entry = next((entry for entry in reversed(log) if entry.internal == snapshot_id), None)
    if entry is None:
        fault = "is a public snapshot" if any(entry.public == snapshot_id for entry in log) else "was never published"
        message = f"{short(snapshot_id)} {fault}. Choose an internal one that `snapshot list` marks as published."
        raise Refused(error("not_published", message))
    if faults := verify_store(store, [entry.public, entry.internal], progress).diagnostics:
        raise Refused(*faults)
    return publications.serve(published, entry, held=True)


def release_hold(publications: Publications) -> Published:
    published = _current(publications)
    return publications.serve(published, published.newest, held=False)


def _current(publications: Publications) -> Published:
    if (published := publications.current()) is None:
        raise nothing_published()
    return published
