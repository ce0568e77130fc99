"""Snapshots made straight from texts, without a vault."""

from site_builder.snapshot.model import Document, SiteSettings, Snapshot, SnapshotManifest, sha256


def snapshot_of(texts, audience="internal"):
    objects = {sha256(text.encode()): text.encode() for text in texts.values()}
    documents = []
    for path, text in texts.items():
        digest = sha256(text.encode())
        hashes = dict.fromkeys(["source_sha256", "body_sha256", "markdown_sha256"], digest)
        documents.append(Document(path=path, title=path, source_path=path, **hashes))
    manifest = SnapshotManifest(
        audience=audience,
        revision=None,
        working_draft=False,
        site=SiteSettings("Handbook"),
        documents=tuple(documents),
        attachments=(),
    )
    return Snapshot.of(manifest, objects.__getitem__)
