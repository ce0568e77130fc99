"""Where a preview gets the vault from: the working copy or, on a replica, what the snapshot tells of it."""

import json
import posixpath
import tempfile
from pathlib import Path

import msgspec

from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.documents.view import View
from reader_service.publishing.stored_paths import stored_paths
from reader_service.working_copy.clone import find_copy
from site_builder.snapshot.model import Document
from site_builder.snapshot.publications import Publication
from site_builder.source.config import Config
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES
from site_builder.source.model import Vault
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace


def published_vault(workspace: Workspace, library: Library, scope: Scope, publication: Publication) -> Vault:
    if copy := find_copy(workspace):
        return copy.read_vault(publication.commit, workspace.config)
    files = _files_of(library.view(scope, publication.internal, history=True), workspace.config)
    if areas := stored_paths(workspace, publication.internal).areas:
        files[ACCESS_FILE] = msgspec.json.encode({"version": 1, "areas": areas})
    with tempfile.TemporaryDirectory() as empty:
        return read_vault(Path(empty), None, workspace.config, files)


def _files_of(view: View, config: Config) -> dict[str, bytes]:
    """An approximation: it lacks unlisted files, globs, a pointer page's own text and attachments' bytes."""

    def in_workspace(path: str) -> str:
        return posixpath.normpath(posixpath.join(config.content, path))

    def manifest(documents: list[Document]) -> bytes:
        sources = {d.source_path for d in documents if d.source_path != in_workspace(d.path)}
        return json.dumps({"version": 1, "documents": [d.path for d in documents], "sources": sorted(sources)}).encode()

    documents = list(view.documents.values())
    files = dict.fromkeys(map(in_workspace, view.visible.attachment_paths), b"")
    for document in documents:
        note = in_workspace(document.path)
        source = posixpath.relpath(document.source_path, posixpath.dirname(note) or ".")
        files[note] = f"---\ntype: pointer\nsource: {json.dumps(source, ensure_ascii=False)}\n---\n".encode()
        files[document.source_path] = view.source(document)
    files[MANIFEST_FILES["public"]] = manifest([document for document in documents if document.public])
    files[MANIFEST_FILES["internal"]] = manifest(documents)
    return files
