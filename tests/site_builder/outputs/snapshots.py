"""Makes snapshots by hand, since outputs know nothing of vaults."""

from site_builder.media import media_type
from site_builder.outputs.folders import Difference
from site_builder.outputs.site import SiteWriter
from site_builder.outputs.site_files import SiteFiles
from site_builder.snapshot.model import Attachment, Document, SiteSettings, Snapshot, SnapshotManifest, sha256

HOSTILE = '"><img src=x onerror=alert(1)> {{ 7 * 7 }} [a]'


def note(path, html="<p>Text</p>", markdown="Text\n", **fields):
    return {"path": path, "title": path.rpartition("/")[2][:-3], "html": html, "markdown": markdown, **fields}


def snapshot_of(*notes, files=None, audience="public", **site):
    objects = {}

    def store(data):
        objects[sha256(data)] = data
        return sha256(data)

    def document(html, markdown, **fields):
        return Document(
            source_path=f"content/{fields['path']}",
            source_sha256=sha256(markdown.encode()),
            body_sha256=store(html.encode()),
            markdown_sha256=store(markdown.encode()),
            **fields,
        )

    manifest = SnapshotManifest(
        audience=audience,
        revision=None,
        working_draft=False,
        site=SiteSettings(**{"name": "Handbook", **site}),
        documents=tuple(document(**fields) for fields in notes),
        attachments=tuple(Attachment(p, store(data), len(data), media_type(p)) for p, data in (files or {}).items()),
    )
    return Snapshot.of(manifest, objects.__getitem__)


def write_site(snapshot, folder):
    """Gives the warnings."""
    writer = SiteWriter(SiteFiles(snapshot), Difference(folder))
    writer.write_pages()
    writer.write_search_index()
    return writer.warnings
