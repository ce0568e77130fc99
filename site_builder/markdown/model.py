"""A parsed text: finished HTML and finished Markdown, with slots for all that depends on other files.

It is the same for every path and audience, so it is cached by the text's hash. Comments and hidden HTML are gone
from all of it. Lines count from 1 and offsets from 0, both in the text that was parsed.
"""

from typing import Literal

from msgspec import Struct

from site_builder.diagnostics import Diagnostic, Severity


class Dialect(Struct, frozen=True):
    """The settings of MkDocs' syntax."""

    without: tuple[str, ...] = ()
    anchors: Literal["ascii", "unicode", "unicode-cased"] = "ascii"
    line_numbers: bool = False
    append: tuple[str, ...] = ()
    missing_snippet: Severity = "error"


class Options(Struct, frozen=True):
    strict_line_breaks: bool = False
    nesting: int = 100
    elements: int = 500_000
    mkdocs: Dialect | None = None


class Reference(Struct, frozen=True, array_like=True):
    """A place where the text names a file of the workspace, or a part of itself. Never an outside URL."""

    syntax: Literal["wiki", "markdown", "html"]
    target: str
    """The file, as typed but for escapes and percent-encoding. Empty in `[[#Heading]]`."""
    fragment: str
    """What follows the first `#`, decoded likewise: `Heading`, `Heading#Sub`, `^id`, `page=3`."""
    line: int
    span: tuple[int, int]
    """Where `target` is typed (for `[x][name]`, in its definition): what a rename of the file has to replace.
    NOT_TYPED if there is no such place."""
    is_implied: bool = False
    """It is no link as such, but a diagram's label or an `\\eqref`. It makes no backlink, and is not checked."""


NOT_TYPED = (0, 0)


class Slot(Struct, frozen=True, array_like=True, tag=True):
    pass


class Link(Slot, frozen=True):
    """A whole link, from `<a` to `</a>` or from `[` to `)`."""

    reference: Reference
    label: "Template"
    """For a wikilink without one, what Obsidian shows: `Note`, `Note > Heading`, `Heading`."""
    title: str = ""
    attributes: str = ""
    """Of an author's `<a>`: its other attributes as clean HTML, each after a space."""


class Embed(Slot, frozen=True):
    """A whole `![[x]]`, `![alt](x)` or, in HTML, an author's `<img src="x">`."""

    reference: Reference
    alt: str = ""
    width: int | None = None
    height: int | None = None
    title: str = ""
    attributes: str = ""
    """As in Link."""
    indent: str | None = ""
    """In Markdown, what starts a further line in this container (`> `, `  `). None where there can be no further line:
    a table cell, a heading, a callout's title, a link's label, an inline footnote."""


class Url(Slot, frozen=True):
    """One whole attribute of an author's HTML, with the space before it: ` src="clip.mp4"`."""

    reference: Reference
    attribute: str
    after: str = ""
    """For `srcset`, where the slot is one candidate and not the attribute: its descriptor and the comma."""


class Id(Slot, frozen=True):
    """The value of an `id`: a heading's anchor, `^block`, or an author's own. HTML only."""

    name: str
    is_mention: bool = False
    """It only names an Id that is written before it, as a label's `for` does."""


class Tag(Slot, frozen=True):
    """A whole `#tag`. HTML only."""

    name: str


class FootnoteMark(Slot, frozen=True):
    """A whole `[^name]` or `^[inline note]`."""

    footnote: int
    """An index into `Parsed.footnotes`."""


class Query(Slot, frozen=True):
    """A whole query block or inline query. Its results depend on the audience."""

    label: str
    """What a placeholder calls it."""
    language: Literal["base", "dataview", ""] = ""
    """Empty for one that only a plugin can run."""
    text: str = ""
    """Without the fence, or the backticks and the `=`. It is run, and never written to a page."""
    line: int = 0
    """On which `text` starts."""
    is_block: bool = False
    indent: str | None = ""
    """As in Embed."""
    view: int = 0
    """Which of a Base's views."""


class Quote(Slot, frozen=True):
    """Where lines start or stop needing a `> ` that was not typed. Markdown only."""

    starts: bool
    indent: str | None = ""
    """As in Embed."""
    width: int = 0
    """How much further the lines are indented as typed. The `> ` takes the place of that."""


class Name(Slot, frozen=True):
    """What a file is called, as plain text, if the audience has it."""

    reference: Reference


class Notice(Slot, frozen=True):
    """A placeholder, in the site's language."""

    kind: Literal[
        "damaged_canvas",
        "damaged_card",
        "damaged_drawing",
        "empty_canvas",
        "empty_drawing",
        "missing_snippet",
        "plugin_block",
    ]


Box = tuple[float, float, float, float]
"""Left, top, width and height."""


class Drawing(Slot, frozen=True):
    """A whole Excalidraw drawing. The picture exported beside its file, if there is one, is shown in its place."""

    content: "Template"
    """In HTML its scene, and in Markdown its words."""
    words: str = ""
    """Its text, hidden beside a picture so that search finds it."""
    size: tuple[float, float] = (0, 0)
    regions: dict[str, Box] = {}
    """What a fragment can name: an element, a group or a frame, by its id. A frame also by its name."""
    crop: Box | None = None
    sources: tuple[Link | Embed, ...] | None = None
    """The other files that an exported picture names or shows. None if it would show a comment."""


Part = str | Link | Embed | Url | Id | Tag | FootnoteMark | Query | Quote | Name | Notice | Drawing
Template = tuple[Part, ...]


class Fragment(Struct, frozen=True, array_like=True):
    """The same content twice. An author's HTML may leave its tags open or closed at the edges of a piece."""

    html: Template
    markdown: Template
    """The author's own text, less comments, block markers and definitions (of footnotes and of links)."""


class Heading(Struct, frozen=True, array_like=True):
    anchor: str
    title: str
    """Plain text, as shown."""
    source: str
    """As typed, without the `#`s and comments. Obsidian's links to a heading are made from this."""
    level: int
    line: int
    piece: int
    """An index into `Parsed.pieces`: the one that it starts, or the one that it is nested in."""
    nested: Fragment | None = None
    """For a heading in a list, quote or callout: its section, which ends with that container at the latest."""


class Piece(Struct, frozen=True, array_like=True):
    """The text before the first top-level heading (always there, maybe empty), or from one to the next of any rank."""

    content: Fragment
    line: int
    last_line: int


class Block(Struct, frozen=True, array_like=True):
    """What `^name` marks, standing alone: a list item comes in a list of its own."""

    name: str
    """Without the `^`."""
    content: Fragment
    line: int
    last_line: int


class Field(Struct, frozen=True, array_like=True):
    """An inline field: `name:: value` as a line, or within a line in brackets or parentheses."""

    name: str
    """As typed, without emphasis."""
    value: Template
    """Markdown."""
    item: int | None
    """The list item whose text holds it: an index into `BodyFacts.items`."""


class Item(Struct, frozen=True, array_like=True):
    """An item of a list."""

    text: Template
    """Markdown: its first paragraph, without the marker, the box, the block id or the containers' prefixes."""
    status: str | None
    """For a task, the character in its box."""
    symbol: str
    line: int
    """From 0, among the lines that are left in the Markdown, so that no comment's length shows in it."""
    line_count: int
    parent: int | None
    block_id: str
    heading: str
    """The title of the nearest one above it."""
    tags: tuple[str, ...]


class BodyFacts(Struct, frozen=True, array_like=True):
    """What only a query asks of a text."""

    fields: tuple[Field, ...] = ()
    items: tuple[Item, ...] = ()


class Parsed(Struct, frozen=True, array_like=True):
    pieces: tuple[Piece, ...]
    """Joined, they are the whole text."""
    headings: tuple[Heading, ...] = ()
    blocks: tuple[Block, ...] = ()
    footnotes: tuple[Fragment, ...] = ()
    """Each one's content alone: block HTML, and Markdown without the `[^name]:` and the indentation."""
    ids: tuple[str, ...] = ()
    """The name of every Id in `pieces` and `footnotes`. None is there twice."""
    tags: tuple[str, ...] = ()
    starts_with_title: bool = False
    """The first thing shown, but for tags, is an H1, which is `headings[0]`. For MkDocs, text may come first."""
    diagnostics: tuple[Diagnostic, ...] = ()
    """Their path is empty, since the parser does not know it, unless they are about a snippet."""
    encoded_facts: bytes = b""
    """Empty if there are none. It points into `pieces` and `headings`, so the facts can change while it does not."""
    is_mkdocs: bool = False

    def facts(self) -> BodyFacts:
        # That module imports this one.
        from site_builder.markdown.stored_facts import decoded

        return decoded(self) if self.encoded_facts else BodyFacts()
