from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import asdict, astuple

from reader_service.documents.addresses import body_html, citation, properties_of
from reader_service.documents.catalogue import Page
from reader_service.documents.differences import Hunk
from reader_service.documents.view import View
from site_builder.snapshot.model import Document
from site_builder.snapshot.search.model import Hit

Properties = Annotated[
    dict[str, Any],
    Meta(description="By name: text, a number, a boolean, an ISO date, a list, a mapping or null. Links are Markdown."),
]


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
    superseded: bool
    superseded_by: list[str]
    citation: str


def item(view: View, document: Document, anchor: str = "") -> Item:
    derived: dict[str, Any] = {
        "superseded_by": view.successors_if_superseded(document),
        "citation": citation(view, document.path, anchor),
    }
    return Item(
        **{name: derived[name] if name in derived else getattr(document, name) for name in Item.__struct_fields__}
    )


class Catalogue(Struct):
    snapshot_id: str
    revision: str | None
    working_draft: bool
    items: list[Item]
    next_cursor: str | None

    @classmethod
    def of(cls, page: Page) -> "Catalogue":
        view, items = page.view, [item(page.view, document) for document in page.documents]
        return cls(view.snapshot_id, view.revision, view.working_draft, items, page.next_cursor)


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
    html: str
    toc: list[TocEntry]
    related: list[Item]
    backlinks: list[Item]
    attachments: list[AttachmentItem]
    properties: Properties

    @classmethod
    def of(cls, view: View, document: Document) -> "WholeDocument":
        return cls(
            **asdict(item(view, document)),
            snapshot_id=view.snapshot_id,
            revision=view.revision,
            html=body_html(view, document),
            toc=[TocEntry(section.anchor, section.title, section.level) for section in document.sections],
            related=[item(view, other) for other in view.among(document.related)],
            backlinks=[item(view, other) for other in view.backlinks(document)],
            attachments=[AttachmentItem(found.sha256, found.path) for found in view.attachments(document)],
            properties=properties_of(view, document),
        )


class Found(Hit, frozen=True, kw_only=True):
    status: str
    superseded: bool
    superseded_by: list[str]
    citation: str


class Hits(Struct):
    snapshot_id: str
    working_draft: bool
    items: list[Found]
    next_cursor: str | None

    @classmethod
    def of(cls, view: View, hits: list[Hit], next_cursor: str | None) -> "Hits":
        documents = view.documents

        def found(hit: Hit) -> Found:
            document = documents[hit.path]
            return Found(
                *astuple(hit),
                status=document.status,
                superseded=document.superseded,
                superseded_by=view.successors_if_superseded(document),
                citation=citation(view, hit.path, hit.anchor),
            )

        return cls(view.snapshot_id, view.working_draft, list(map(found, hits)), next_cursor)


class Differences(Struct):
    snapshot_id: str
    since: str
    hunks: list[Hunk]
    shown: Annotated[
        list[Hunk], Meta(description="If the source is the same: what changed in the page, such as a query's result.")
    ] = []
