"""The paths in a stored snapshot, which a publish compares with those of the next. No text is read."""

from collections.abc import Callable

import msgspec

from site_builder.workspace import Workspace


class _Entry(msgspec.Struct):
    path: str
    source_path: str = ""
    body_sha256: str = ""


class StoredPaths(msgspec.Struct):
    """The rest of the snapshot's manifest is skipped, since it takes most of the time to decode."""

    documents: list[_Entry]
    attachments: list[_Entry]
    exclude: list[str] = []

    def files(self, content: str, is_withdrawn: Callable[[str], bool] = lambda _: False) -> set[str]:
        """Workspace paths, for a vault in the folder `content`."""
        top = "" if content == "." else f"{content}/"
        entries = (entry for entry in (*self.documents, *self.attachments) if not is_withdrawn(entry.path))
        return {path for entry in entries for path in (top + entry.path, entry.source_path) if path}


def stored_paths(workspace: Workspace, snapshot_id: str) -> StoredPaths:
    return msgspec.json.decode(workspace.reader_store().manifest_json(snapshot_id), type=StoredPaths)
