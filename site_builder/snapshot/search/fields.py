"""What is indexed of a document, and how much each part counts. The service's index and the site's both hold this."""

import hashlib
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

import msgspec

from site_builder.snapshot.model import Document
from site_builder.snapshot.panel import panel_of
from site_builder.snapshot.search.passages import Passage, passages_of
from site_builder.snapshot.search.text import fold, folded_parts, has_token, spaced, tidy

# Tables, not columns: BM25 judges by the length of a whole row, and a title is no weaker for a long text below it.
TABLE_WEIGHTS = {"titles": 1.0, "aliases": 0.6, "texts": 1.0, "embeds": 0.02, "parts": 0.4}


class Column(Enum):
    """Each value is its table, its name there, and its weight among that table's columns."""

    TITLE = "titles", "title", 1.0
    ALIASES = "aliases", "alias", 1.0
    HEADING = "texts", "headings", 4.0
    ABOUT = "texts", "about", 3.0
    BODY = "texts", "body", 1.0
    EMBED = "embeds", "body", 1.0
    NAME_PARTS = "parts", "names", 4.0
    PARTS = "parts", "body", 1.0


class Entry(msgspec.Struct, frozen=True, array_like=True):
    """All that is indexed of a document. FTS5 keeps no text, and must be told it again to forget a row."""

    title: str
    aliases: str
    about: str
    passages: list[Passage]

    @property
    def opening(self) -> int:
        """The place of the first passage that has text."""
        return next((place for place, each in enumerate(self.passages) if each.text), 0)


class Field(NamedTuple):
    """A stretch of text. No phrase reaches from one into the next."""

    column: Column
    passage: int
    text: str
    """Folded and spaced, with at least one token."""


def entry_of(document: Document, html: str) -> Entry:
    about = " ".join([document.path.removesuffix(".md"), *document.tags, document.summary])
    return Entry(tidy(document.title), tidy(" ".join(document.aliases)), tidy(about), list(passages_of(document, html)))


def digest_of(document: Document) -> bytes:
    """Of all that its entry is made from."""
    named = document.path, document.title, document.aliases, document.tags, document.summary
    sections = [(section.anchor, section.title) for section in document.sections]
    return hashlib.sha256(msgspec.msgpack.encode([named, document.body_sha256, sections, panel_of(document)])).digest()


def fields_of(entry: Entry) -> Iterator[Field]:
    for column, passage, folded in _folded_fields(entry):
        if folded and has_token(text := spaced(folded)):
            yield Field(column, passage, text)


def _folded_fields(entry: Entry) -> Iterator[Field]:
    yield Field(Column.TITLE, 0, fold(entry.title))
    yield Field(Column.ALIASES, 0, fold(entry.aliases))
    yield Field(Column.ABOUT, 0, fold(entry.about))
    yield Field(Column.NAME_PARTS, 0, folded_parts(f"{entry.title} {entry.aliases}"))
    for number, passage in enumerate(entry.passages):
        if passage.embedded:
            yield Field(Column.EMBED, number, passage.folded)
        else:
            yield Field(Column.HEADING, number, passage.folded_heading)
            yield Field(Column.BODY, number, passage.folded)
            yield Field(Column.PARTS, number, folded_parts(f"{passage.heading} {passage.text}"))
