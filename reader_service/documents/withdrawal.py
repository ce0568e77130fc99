"""The newest internal manifest's `exclude` takes a note back from every older snapshot too."""

from site_builder.snapshot.model import Document, Snapshot
from site_builder.source.globs import Exclusion


def still_shown(snapshot: Snapshot, newest: Snapshot) -> dict[str, Document]:
    """The snapshot's documents, less the excluded and those whose body holds the text of one."""
    exclusion = Exclusion(newest.manifest.exclude, snapshot.documents)
    # An exclusion binds its own manifest only: what the public manifest lists is still there to be read.
    withdrawn = {path for path in snapshot.documents if path not in newest.documents and exclusion.matches(path)}
    return {
        path: document
        for path, document in snapshot.documents.items()
        if path not in withdrawn and withdrawn.isdisjoint(document.embeds)
    }


def withdrawn_attachments(snapshot: Snapshot, newest: Snapshot) -> frozenset[str]:
    exclusion = Exclusion(newest.manifest.exclude, snapshot.attachments)
    return frozenset(
        path for path in snapshot.attachments if path not in newest.attachments and exclusion.matches(path)
    )
