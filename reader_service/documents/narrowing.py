"""A snapshot without the documents that are hidden from a scope, so that hidden is the same as missing."""

from collections.abc import Iterable
from dataclasses import replace

from msgspec import structs

from site_builder.snapshot.model import Document, Snapshot
from site_builder.snapshot.unlinking import unlink_panel


def narrowed(snapshot: Snapshot, documents: Iterable[Document]) -> Snapshot:
    """With these documents alone, none of which names another. Their bodies are still as they are stored."""
    kept = {document.path: document for document in documents}

    def cut(document: Document) -> Document:
        names = {name: getattr(document, name) for name in ("links", "related", "supersedes", "superseded_by")}
        if all(path in kept for paths in names.values() for path in paths):
            return document
        panel = document.panel and unlink_panel(document.panel, lambda path: path not in kept)
        return structs.replace(
            document, panel=panel, **{name: tuple(filter(kept.__contains__, paths)) for name, paths in names.items()}
        )

    return replace(snapshot, manifest=structs.replace(snapshot.manifest, documents=tuple(map(cut, kept.values()))))
