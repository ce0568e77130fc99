"""The paths in a stored snapshot, which a publish compares with those of the next. No text is read."""

import msgspec

from site_builder.workspace import Workspace


class _Entry(msgspec.Struct):
    path: str
    source_path: str = ""


class StoredPaths(msgspec.Struct):
    """The rest of the snapshot's manifest is skipped, since it takes most of the time to decode."""

    documents: list[_Entry]
    attachments: list[_Entry]


def stored_paths(workspace: Workspace, snapshot_id: str) -> StoredPaths:
    return msgspec.json.decode(workspace.store().manifest_json(snapshot_id), type=StoredPaths)
