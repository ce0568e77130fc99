"""The paths in a stored snapshot and their areas, which a publish compares with those of the next."""

from collections.abc import Callable, Sequence
from functools import cached_property

import msgspec

from site_builder.areas import Area, Reader
from site_builder.snapshot.model import Property, Snapshot
from site_builder.snapshot.reopening import ManifestReader, SoundRecords
from site_builder.source.areas import Areas
from site_builder.workspace import Workspace


class _Entry(msgspec.Struct, frozen=True, gc=False):
    path: str
    source_path: str = ""
    source_sha256: str = ""
    body_sha256: str = ""
    public: bool = False
    attachments: tuple[str, ...] = ()
    areas: tuple[str, ...] = ()


class StoredPaths(msgspec.Struct, dict=True):
    """The rest of the snapshot's manifest is skipped, since it takes most of the time to decode."""

    documents: Sequence[_Entry]
    attachments: Sequence[_Entry]
    exclude: list[str] = []
    areas: tuple[Area, ...] = ()

    @cached_property
    def by_path(self) -> dict[str, _Entry]:
        return {document.path: document for document in self.documents}

    @cached_property
    def _areas(self) -> Areas:
        return Areas(self.areas)

    def areas_at(self, path: str) -> tuple[Area, ...]:
        """Those that a vault path is in, whether or not a note is there."""
        if document := self.by_path.get(path):
            return self._areas.named(document.areas) if document.areas else ()
        return self._areas.at(path)

    def within(self, reader: Reader) -> "StoredPaths":
        """Only the documents that they read, and the attachments of those."""
        documents = [d for d in self.documents if reader.reads(self.areas_at(d.path), public=d.public)]
        used = {path for document in documents for path in document.attachments}
        return StoredPaths(documents, [a for a in self.attachments if a.path in used], self.exclude, self.areas)

    def files(self, content: str, is_withdrawn: Callable[[str], bool] = lambda _: False) -> set[str]:
        """Workspace paths, for a vault in the folder `content`."""
        top = "" if content == "." else f"{content}/"
        entries = (entry for entry in (*self.documents, *self.attachments) if not is_withdrawn(entry.path))
        return {path for entry in entries for path in (top + entry.path, entry.source_path) if path}


def stored_paths(workspace: Workspace, snapshot_id: str) -> StoredPaths:
    store = workspace.reader_store()
    return _reader(workspace).read(store, snapshot_id, store.record(snapshot_id))


def adds_no_file(workspace: Workspace, snapshot_id: str, after: Snapshot) -> bool:
    """True only if the stored snapshot has each page, source and attachment of `after`. It compares what differs."""
    store = workspace.reader_store()
    record = store.record(snapshot_id)
    before = _reader(workspace).apart_from(store, snapshot_id, record, {part.digest for part in after.parts})
    documents = {(each.path, each.source_path) for each in before.documents}
    attachments, stored = {each.path for each in before.attachments}, set(record.parts)
    return bool(after.parts) and all(
        documents.issuperset((each.path, each.source_path) for each in part.documents)
        and attachments.issuperset(each.path for each in part.attachments)
        for part in after.parts
        if part.digest not in stored
    )


def _reader(workspace: Workspace) -> ManifestReader[StoredPaths]:
    return workspace.memory.latest(ManifestReader[StoredPaths], StoredPaths, workspace.memory.latest(SoundRecords))


class _Panel(msgspec.Struct):
    path: str
    panel: tuple[Property, ...] | msgspec.UnsetType = msgspec.UNSET


class _Panels(msgspec.Struct):
    documents: list[_Panel]


def changed_panels(workspace: Workspace, snapshot_id: str, after: Snapshot) -> set[str]:
    """The documents whose properties show otherwise in `after`. An upgrade that adds a panel is no change."""
    before = msgspec.json.decode(workspace.reader_store().manifest_json(snapshot_id), type=_Panels).documents
    pairs = ((old.path, old.panel, after.documents[old.path].panel) for old in before if old.path in after.documents)
    return {path for path, old, new in pairs if old != new and msgspec.UNSET not in (old, new)}


def newest_paths(workspace: Workspace) -> StoredPaths:
    """Of the internal snapshot that the next publish follows, even after a rollback. Empty before the first."""
    published = workspace.publications().current()
    return stored_paths(workspace, published.newest.internal) if published else StoredPaths([], [])


def stored_source(workspace: Workspace, document: _Entry) -> bytes:
    """Only to tell where a note has moved. It is shown to nobody."""
    return workspace.reader_store().read(document.source_sha256)
