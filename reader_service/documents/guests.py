"""A snapshot as guests get it: public notes as the site has them, and others with the site's properties alone."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from msgspec import UNSET, structs

from site_builder.neutral import Target, relink_html, relink_markdown, target_of
from site_builder.snapshot.model import Document, Snapshot
from site_builder.snapshot.navigation import Item
from site_builder.snapshot.panel import panel_of
from site_builder.source.config import Site


def for_guests(internal: Snapshot, public: Snapshot, documents: Iterable[Document], site: Site) -> Snapshot:
    """`documents` are those of the internal snapshot that the guests may read."""
    own = (public.documents.get(d.path) or with_listed_properties(internal, d, site) for d in documents)
    manifest = internal.manifest
    # A hash of the source would let a short hidden value be guessed.
    without_source = tuple(structs.replace(document, source_path="", source_sha256="") for document in own)
    attachments = {each.path: each for each in (*manifest.attachments, *(manifest.stripped or ()))} | public.attachments
    links = {item.url for top in public.manifest.navigation or () for item in top.walk()}
    navigation = manifest.navigation and tuple(_with_links(manifest.navigation, links))
    return replace(
        internal,
        manifest=structs.replace(
            manifest, documents=without_source, attachments=tuple(attachments.values()), navigation=navigation
        ),
    )


def with_listed_properties(snapshot: Snapshot, document: Document, site: Site) -> Document:
    """Without the others, and without the links and attachments that only those bring."""
    rows = tuple(row for row in panel_of(document) if site.lists(row.name))
    if len(rows) == len(panel_of(document)) and all(map(site.lists, document.properties)):
        return document
    named = {target_of(span.url).path for row in rows for value in row.values for span in value if span.url}

    def note(target: Target) -> str:
        named.add(target.path)
        return ""

    relink_html(snapshot.html(document), note)
    relink_markdown(snapshot.markdown(document), note)
    return structs.replace(
        document,
        properties={name: value for name, value in document.properties.items() if site.lists(name)},
        panel=rows or UNSET,
        links=tuple(path for path in document.links if path in named),
        attachments=tuple(path for path in document.attachments if path in named),
    )


def _with_links(items: Iterable[Item], links: set[str]) -> Iterator[Item]:
    """An outside link is the team's own unless the site has it too."""
    for item in items:
        if not item.url or item.url in links:
            yield structs.replace(item, children=tuple(_with_links(item.children, links)))
