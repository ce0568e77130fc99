"""What programs read: raw Markdown, llms.txt, llms-full.txt, snapshot.json and the sitemap."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from urllib.parse import quote

from site_builder.neutral import Target, UrlOf, relink_markdown, target_of
from site_builder.outputs.footnotes import MAYBE_DEFINITION, with_unused_labels
from site_builder.outputs.markdown_text import link_text
from site_builder.outputs.pages import current_documents
from site_builder.outputs.plain_yaml import as_yaml
from site_builder.outputs.property_values import property_list, property_values
from site_builder.outputs.urls import UrlPlan, root_of
from site_builder.snapshot.model import Document, SiteSettings, Snapshot
from site_builder.snapshot.panel import panel_of


def successors_named(snapshot: Snapshot, document: Document) -> Sequence[str]:
    """A proposal may claim to supersede a document that is still in force."""
    return snapshot.successors(document) if document.superseded else document.superseded_by


def raw_markdown(document: Document, markdown: str, successors: Sequence[str], locate: UrlOf) -> str:
    """`locate` gives URLs from the site's root. To it a note's raw file is an attachment."""
    here = locate(Target("attachment", document.path))

    def url_of(target: Target) -> str:
        if target.kind == "tag":
            return root_of(here) + locate(target)
        return _relative(locate(Target("attachment", target.path)), here) + target.hash

    known = {
        "title": document.title,
        "summary": document.summary,
        "type": document.type,
        "status": document.status,
        "updated": document.updated,
        "tags": list(document.tags),
        "aliases": list(document.aliases),
        "superseded_by": [_relative(path, document.path) for path in successors],
    }
    metadata = {name: value for name, value in known.items() if value}
    values = property_values(document, url_of)
    listed = {name: value for name, value in values.items() if name.lower() not in metadata}
    frontmatter = as_yaml(metadata, sort=False) + (as_yaml(listed, sort=True) if listed else "")
    return f"---\n{frontmatter}---\n\n{relink_markdown(markdown, url_of).lstrip(chr(10))}"


def llms_index(snapshot: Snapshot, plan: UrlPlan) -> str:
    base = _base_url(snapshot.manifest.site)
    sections: dict[str, list[str]] = {}
    for document in current_documents(snapshot):
        folder = document.path.rpartition("/")[0]
        summary = f": {link_text(document.summary)}" if document.summary else ""
        link = f"[{link_text(document.title)}]({base}{plan.files[document.path]})"
        sections.setdefault(folder, []).append(f"- {link}{summary}")
    lists = (f"## {link_text(folder) or 'Pages'}\n\n" + "\n".join(lines) for folder, lines in sections.items())
    return "\n\n".join([_introduction(snapshot.manifest.site), *lists]) + "\n"


def llms_full(snapshot: Snapshot, plan: UrlPlan) -> bytes:
    base = _base_url(snapshot.manifest.site)

    def url_of(target: Target) -> str:
        return base + (plan.url(target) if target.kind == "tag" else plan.files[target.path] + target.hash)

    @cache
    def relinked(url: bytes) -> bytes:
        return url_of(target_of(url.decode())).encode()

    # In bytes, since to decode every note takes long, and one emoji would make the text four bytes a character.
    parts = [_introduction(snapshot.manifest.site).encode()]
    labels: dict[str, int] = {}
    for document in current_documents(snapshot):
        head = ["\n\n---", f"Source: [{link_text(document.path)}]({base}{plan.files[document.path]})"]
        if properties := property_list(panel_of(document), url_of):
            head.append(properties)
        if not document.starts_with_title:
            head.append(f"# {link_text(document.title)}")
        pieces = snapshot.read(document.markdown_sha256).split(b"\0")
        pieces[1::2] = map(relinked, pieces[1::2])
        body = b"".join(pieces).strip(b"\n")
        if MAYBE_DEFINITION.search(body):
            body = with_unused_labels(body.decode(), labels).encode()
        parts += ["\n\n".join(head).encode(), b"\n\n", body]
    return b"".join([*parts, b"\n"])


def catalogue(snapshot: Snapshot, plan: UrlPlan) -> str:
    manifest = snapshot.manifest
    content = {
        "snapshot_id": snapshot.id,
        "revision": manifest.revision,
        "working_draft": manifest.working_draft,
        "documents": [
            {"path": d.path, "title": d.title, "url": plan.pages[d.path], "raw": plan.files[d.path]}
            for d in manifest.documents
        ],
    }
    return json.dumps(content, ensure_ascii=False) + "\n"


def sitemap(site: SiteSettings, urls: Iterable[str]) -> str:
    base = escape(_base_url(site), quote=False)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">',
        *(f"  <url><loc>{base}{url}</loc></url>" for url in sorted(urls)),
        "</urlset>\n",
    ]
    return "\n".join(lines)


def _base_url(site: SiteSettings) -> str:
    """Empty if the site's address is not known, which leaves links relative."""
    return site.url and quote(site.url.rstrip("/"), safe="%/:[]") + "/"


def _relative(url: str, here: str) -> str:
    """Both are files, from the same root. posixpath.relpath gives the same, several times more slowly."""
    there, above = url.split("/"), here.split("/")[:-1]
    shared = 0
    while shared < min(len(above), len(there) - 1) and there[shared] == above[shared]:
        shared += 1
    return "../" * (len(above) - shared) + "/".join(there[shared:])


def _introduction(site: SiteSettings) -> str:
    description = site.description or f"The published pages of {site.name}, as Markdown."
    return f"# {link_text(site.name)}\n\n> {link_text(description)}"
