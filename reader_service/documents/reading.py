"""A document or a section as Markdown, in parts of a stated size."""

from msgspec.structs import asdict

from reader_service.documents.addresses import cited_url, properties_of
from reader_service.documents.lookup import anchor_named, document_named, find_document
from reader_service.documents.paging import Fits, largest
from reader_service.documents.passages import Passages, section_at
from reader_service.documents.schemas import Item, Properties, TocEntry, item
from reader_service.documents.view import View
from reader_service.errors import ServiceError
from site_builder.neutral import relink_markdown
from site_builder.snapshot.model import Document

PART_CHARACTERS = 20_000
_SMALLEST_PART = 1000


class Reading(Item, kw_only=True):
    snapshot_id: str
    revision: str | None
    working_draft: bool
    anchor: str
    outline: list[TocEntry]
    """The headings in what was asked for. Only with the first part."""
    properties: Properties
    """Only with the first part of a whole document."""
    markdown: str
    characters: int
    """The length of all parts together."""
    max_characters: int
    next_offset: int | None
    notice: str
    """If the text is only a part, a sentence that says so and how to get the rest."""


def read(view: View, path: str, anchor: str = "", offset: int = 0, fits: Fits | None = None) -> Reading:
    if not anchor and "#" in path and not find_document(view, path):
        path, _, anchor = path.rpartition("#")
    document = document_named(view, path)
    anchor = anchor_named(document, anchor)
    text = linked(view, Passages(view, document).text(anchor))
    if not 0 <= offset < max(len(text), 1):
        raise ServiceError("invalid", f"The offset is outside the text, which has {len(text):,} characters.")
    about, outline = asdict(item(view, document, anchor)), [] if offset else _outline(document, anchor)
    properties = {} if offset or anchor else properties_of(view, document)

    def part(size: int) -> Reading:
        end = _end_of_part(text, offset, size)
        notice = f"This is characters {offset} to {end} of {len(text)}." if offset or end < len(text) else ""
        if end < len(text):
            notice += f" Read a section by its anchor in the outline, or go on in this snapshot with offset {end}."
        return Reading(
            **about,
            snapshot_id=view.snapshot_id,
            revision=view.revision,
            working_draft=view.working_draft,
            anchor=anchor,
            outline=outline,
            properties=properties,
            markdown=text[offset:end],
            characters=len(text),
            max_characters=PART_CHARACTERS,
            next_offset=end if end < len(text) else None,
            notice=notice,
        )

    return largest(part, PART_CHARACTERS, fits, _SMALLEST_PART)


def linked(view: View, markdown: str) -> str:
    """Each link is a citation in the same snapshot."""
    return relink_markdown(markdown, lambda target: cited_url(view, target))


def _outline(document: Document, anchor: str) -> list[TocEntry]:
    sections = document.sections
    if anchor:
        start, end = within.markdown if (within := section_at(document, anchor)) else (0, 0)
        sections = tuple(section for section in sections if start <= section.markdown[0] < end)
    return [TocEntry(section.anchor, section.title, section.level) for section in sections]


def _end_of_part(text: str, start: int, size: int) -> int:
    """Before a heading if one is near, else after a paragraph, a line or a word."""
    end = start + size
    if end >= len(text):
        return len(text)
    for boundary in ("\n#", "\n\n", "\n", " "):
        if (found := text.rfind(boundary, start + size // 2, end)) >= 0:
            return found + 1
    return end
