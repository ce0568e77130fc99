from msgspec import Struct
from msgspec.structs import asdict

from reader_service.documents.addresses import body_html, citation
from reader_service.documents.catalogue import Page
from reader_service.documents.differences import Hunk
from reader_service.documents.versions import Version
from reader_service.documents.view import View
from site_builder.snapshot.model import Document
from site_builder.snapshot.search.model import Hit


class Item(Struct):
    path: str
    title: str
    summary: str
    type: str
    status: str
    updated: str
    source_path: str
    source_sha256: str
    tags: tuple[str, ...]
    public: bool


def item(document: Document) -> Item:
    return Item(*(getattr(document, name) for name in Item.__struct_fields__))


class Catalogue(Struct):
    snapshot_id: str
    revision: str | None
    items: list[Item]
    next_cursor: str | None

    @classmethod
    def of(cls, page: Page) -> "Catalogue":
        snapshot = page.view.snapshot
        return cls(snapshot.id, snapshot.manifest.revision, list(map(item, page.documents)), page.next_cursor)


class TocEntry(Struct):
    anchor: str
    title: str
    level: int


class AttachmentItem(Struct):
    id: str
    path: str


class WholeDocument(Item):
    snapshot_id: str
    revision: str | None
    citation: str
    html: str
    toc: list[TocEntry]
    related: list[Item]
    backlinks: list[Item]
    superseded_by: list[str]
    attachments: list[AttachmentItem]

    @classmethod
    def of(cls, view: View, document: Document) -> "WholeDocument":
        return cls(
            **asdict(item(document)),
            snapshot_id=view.snapshot.id,
            revision=view.snapshot.manifest.revision,
            citation=citation(view, document.path),
            html=body_html(view, document),
            toc=[TocEntry(section.anchor, section.title, section.level) for section in document.sections],
            related=list(map(item, view.among(document.related))),
            backlinks=list(map(item, view.backlinks(document))),
            superseded_by=view.successors(document),
            attachments=[AttachmentItem(found.sha256, found.path) for found in view.attachments(document)],
        )


class Hits(Struct):
    snapshot_id: str
    items: list[Hit]


class Versions(Struct):
    snapshot_id: str
    items: list[Version]


class Differences(Struct):
    snapshot_id: str
    since: str
    hunks: list[Hunk]
