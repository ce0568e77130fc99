"""What a snapshot holds. Its id is the SHA-256 of its manifest in canonical JSON, which has no time and no host path.

This is a stored format. A new field needs a default, so that older manifests still open.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType

from site_builder.areas import Area
from site_builder.snapshot.look import Look
from site_builder.snapshot.navigation import Item
from site_builder.snapshot.parts import Encoder, Part
from site_builder.snapshot.parts import canonical_json as canonical_json

FORMAT = 1
ANY_DOCUMENT = "*"
Audience = Literal["public", "internal"]
Stream = Callable[[str], Iterable[bytes]]


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Section(Struct, frozen=True):
    """A heading and what follows it, up to the next heading of equal or higher rank. Never one of an embedded note."""

    anchor: str
    title: str
    level: int
    lines: tuple[int, int] | None
    """First and last line in the source, from 1. None for a pointer page's own text, which is not in the source."""
    markdown: tuple[int, int]
    """Start and end, in characters, in the document's Markdown object."""


class Block(Struct, frozen=True):
    """What a `^name` marks. Its anchor includes the `^`."""

    anchor: str
    lines: tuple[int, int] | None


class Attachment(Struct, frozen=True):
    path: str
    sha256: str
    size: int
    media_type: str


class Span(Struct, frozen=True, omit_defaults=True):
    """A stretch of a property's value. It is plain text."""

    text: str
    url: str = ""
    """Where it links to: in neutral form, or an outside address."""


class Property(Struct, frozen=True):
    """A row of the panel at the top of a page."""

    name: str
    type: Literal["text", "list", "number", "checkbox", "date", "datetime", "tags"]
    values: tuple[tuple[Span, ...], ...]
    """One, or one for each item of a list; none if it is empty. A checkbox is `true` or `false`, a date ISO 8601."""


class Document(Struct, frozen=True, kw_only=True):
    """Every path in it but the two of files is a vault path of the same snapshot. What is not set is empty."""

    path: str
    title: str
    summary: str = ""
    type: str = ""
    status: str = ""
    updated: str = ""
    permalink: str = ""
    tags: tuple[str, ...] = ()
    """From the properties and the text, without the `#`."""
    aliases: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()
    superseded: bool = False
    public: bool = False
    properties: dict[str, Any] = {}
    """The other properties. For the public, only those that the config lists."""
    panel: tuple[Property, ...] | UnsetType = UNSET
    """Every property that the audience is shown, in the author's order. Unset if there is none, and in the snapshots
    of releases before it, which so keep their encoding."""

    source_path: str
    """The workspace path of the file that raw reads and edits go to: the note, or what a pointer page points at."""
    source_sha256: str
    """Of the author's exact bytes. They hold comments, so only an internal snapshot has them as an object."""
    body_sha256: str
    """Of the HTML object: clean, with embeds expanded and links in neutral form."""
    markdown_sha256: str
    """Of the Markdown object: the same content, without frontmatter."""

    starts_with_title: bool = False
    """The body opens with an H1, so a page need not add one."""
    sections: tuple[Section, ...] = ()
    blocks: tuple[Block, ...] = ()
    links: tuple[str, ...] = ()
    """Other documents that its own text or its panel links to or embeds: it is their backlink."""
    embeds: tuple[str, ...] = ()
    """Other documents whose text or title is in its body, at any depth."""
    attachments: tuple[str, ...] = ()
    queried: tuple[str, ...] | UnsetType = UNSET
    """Other documents that the queries in its body read, and so may show. If they are many, just `ANY_DOCUMENT`.
    Unset if it has no results."""
    classes: tuple[str, ...] | UnsetType = UNSET
    """From `cssclasses`, for the element that holds its body."""
    hide: tuple[str, ...] | UnsetType = UNSET
    """The parts of the page around it that its author does without."""
    icon: str | UnsetType = UNSET
    """Beside its name in the navigation."""
    areas: tuple[str, ...] | UnsetType = UNSET
    """The names of those that it is in."""


class SiteSettings(Struct, frozen=True):
    name: str
    description: str = ""
    url: str = ""
    language: str = "en"
    mkdocs: bool | UnsetType = UNSET
    """The notes are a MkDocs project's, and keep its addresses and typography."""
    html_redirects: bool | UnsetType = UNSET


class SnapshotManifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    audience: Audience
    revision: str | None
    working_draft: bool
    site: SiteSettings
    documents: tuple[Document, ...]
    """In navigation order."""
    attachments: tuple[Attachment, ...]
    exclude: tuple[str, ...] = ()
    """The internal manifest's, which withdraws paths from older snapshots too. Empty for the public."""
    redirects: dict[str, str] | UnsetType = UNSET
    """From a former vault path to a document's."""
    look: Look | UnsetType = UNSET
    navigation: tuple[Item, ...] | UnsetType = UNSET
    """Unset if it just follows the folders."""
    areas: tuple[Area, ...] | UnsetType = UNSET
    """Those of the access file, which bind older snapshots too. Unset for the public."""
    stripped: tuple[Attachment, ...] | UnsetType = UNSET
    """What guests get in place of those attachments of theirs that have metadata to strip."""

    def objects(self) -> Iterator[str]:
        """The hash of every object that the snapshot needs; one may come twice."""
        return (digest for digest, _ in self.objects_with_paths())

    def objects_with_paths(self) -> Iterator[tuple[str, str]]:
        """Each hash, and the vault path of the file that it is of."""
        for attachment in (*self.attachments, *(self.stripped or ())):
            yield attachment.sha256, attachment.path
        for document in self.documents:
            yield document.body_sha256, document.path
            yield document.markdown_sha256, document.path
            if self.audience == "internal":
                yield document.source_sha256, document.path


@dataclass(frozen=True)
class Snapshot:
    id: str
    manifest: SnapshotManifest
    read: Callable[[str], bytes]
    """An object by its hash: those very bytes, or Refused."""
    parts: tuple[Part, ...] = field(default=(), repr=False, compare=False)
    """The manifest in canonical JSON, kept for the store. Empty for a snapshot that came from there."""
    stream: Stream | None = field(default=None, repr=False, compare=False)
    """How `chunks` gets an object. Without it, every object is in memory already."""

    @classmethod
    def of(
        cls,
        manifest: SnapshotManifest,
        read: Callable[[str], bytes],
        stream: Stream | None = None,
        encoder: Encoder | None = None,
    ) -> "Snapshot":
        snapshot_id, parts = (encoder or Encoder()).encode(manifest)
        return cls(snapshot_id, manifest, read, parts, stream)

    @property
    def encoded(self) -> bytes:
        return b"".join(part.data for part in self.parts)

    def chunks(self, digest: str) -> Iterable[bytes]:
        """As `read`, for an attachment. Wrong bytes raise Refused before the last chunk, so keep none until then."""
        return self.stream(digest) if self.stream else [self.read(digest)]

    @cached_property
    def documents(self) -> dict[str, Document]:
        return {document.path: document for document in self.manifest.documents}

    @cached_property
    def attachments(self) -> dict[str, Attachment]:
        return {attachment.path: attachment for attachment in self.manifest.attachments}

    @property
    def look(self) -> Look:
        return self.manifest.look or Look()

    @cached_property
    def backlinks(self) -> dict[str, list[str]]:
        """For each document that is linked to, those that link to it, in navigation order."""
        return self._referrers(lambda document: document.links)

    @cached_property
    def _claims(self) -> dict[str, list[str]]:
        return self._referrers(lambda document: document.supersedes)

    def _referrers(self, targets: Callable[[Document], Iterable[str]]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for document in self.manifest.documents:
            for path in targets(document):
                found.setdefault(path, []).append(document.path)
        return found

    def successors(self, document: Document) -> list[str]:
        """Those that it names in `superseded_by`, and those that name it in `supersedes`."""
        return list(dict.fromkeys([*document.superseded_by, *self._claims.get(document.path, ())]))

    def html(self, document: Document) -> str:
        return self.read(document.body_sha256).decode()

    def markdown(self, document: Document) -> str:
        return self.read(document.markdown_sha256).decode()
