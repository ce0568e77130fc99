"""Applies a change to a real workspace, and gives what it breaks."""

from reader_service.publishing.breaks.mending import mend_links
from reader_service.publishing.permissions import Permissions
from reader_service.publishing.stored_paths import StoredPaths
from site_builder.source.vault import read_vault, with_overlay
from tests.workspaces import commit, make_workspace


def change(root, notes, edits, *, moves=None, reader=None, areas=None, chosen=True, **options):
    """`edits` are by vault path; None deletes."""
    make_workspace(root, notes, **options)
    if areas:
        commit(root, {"manifests/access.json": {"version": 1, "areas": areas}})
    before = read_vault(root)
    overlay = {f"content/{path}": text.encode() if isinstance(text, str) else text for path, text in edits.items()}
    permissions = Permissions(before, StoredPaths([], []), reader)
    return mend_links(permissions, with_overlay(before, overlay), moves or {}, None, chosen)


def causes(mending):
    return [(found.path, found.link, found.cause) for found in mending.breaks]


def mended(mending):
    return {path.removeprefix("content/"): data.decode() for path, data in mending.edits.items()}
