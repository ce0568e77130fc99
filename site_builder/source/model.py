"""A workspace as read at one moment: the immutable input of every later stage.

Paths are POSIX and NFC. A *vault path* runs from the vault root (`guide/Set up.md`). A *workspace path* runs from the
folder with `pressmark.toml` (`content/guide/Set up.md`), and may start with `..` up to the repository's root.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from msgspec import Struct

from site_builder.areas import Area
from site_builder.diagnostics import Diagnostic
from site_builder.forms import Body, Form, Snippet
from site_builder.source.areas import Areas
from site_builder.source.config import Config
from site_builder.source.files import VaultFiles
from site_builder.source.history import History
from site_builder.source.property_text import statuses
from site_builder.source.yaml_nodes import Node

Audience = Literal["public", "internal"]


class Mention(Struct, frozen=True):
    """Another note, as a property names it: a vault path or a wikilink, as typed."""

    text: str
    line: int


class Veto(Struct, frozen=True):
    name: str
    line: int
    is_near: bool = False
    """It is typed in a place or a form in which it does not count as a property."""


class Properties(Struct, frozen=True):
    """A note's frontmatter. Every scalar is text as typed; what is not set is empty."""

    title: str = ""
    summary: str = ""
    type: str = ""
    status: str = ""
    updated: str = ""
    permalink: str = ""
    tags: tuple[str, ...] = ()
    """Without the `#`."""
    aliases: tuple[str, ...] = ()
    related: tuple[Mention, ...] = ()
    supersedes: tuple[Mention, ...] = ()
    superseded_by: tuple[Mention, ...] = ()
    others: dict[str, Any] = {}
    """Every other property under its name as typed: texts, and lists and mappings of them."""
    lines: dict[str, int] = {}
    """The line of each property, by its name in lower case."""
    near_vetoes: tuple[Veto, ...] = ()
    nodes: dict[str, Node] = {}
    """The whole frontmatter: every property under its name as typed, in order."""

    @property
    def is_superseded(self) -> bool:
        return not statuses(self.status).isdisjoint(("superseded", "废弃"))


class TextFile(Struct, frozen=True):
    path: str
    """A workspace path."""
    data: bytes
    """The author's exact bytes."""
    sha256: str
    body: str
    """The decoded text after the frontmatter, with LF line ends and no BOM."""
    body_line: int
    """The line of the file on which `body` starts, counting from 1."""
    form: Form = "markdown"
    snippets: tuple[Snippet, ...] = ()
    """The files that it may include, at any depth."""

    @property
    def to_parse(self) -> Body:
        return Body(self.body, self.form, self.snippets, self.body_line == 1)


class Note(Struct, frozen=True):
    path: str
    """A vault path."""
    file: TextFile
    properties: Properties
    pointed: TextFile | None = None
    """The file that a pointer page shows after its own text."""

    @property
    def snippet_paths(self) -> list[str]:
        """Workspace paths."""
        return list(dict.fromkeys(each.path for file in (self.file, self.pointed) if file for each in file.snippets))


class Rules(Protocol):
    """What an audience's manifests say of files other than its notes."""

    def agrees_with(self, other: "Rules") -> bool:
        """True only for the same manifests, areas and names of files, if every answer of `other` still holds."""

    def attachment_refusal(self, path: str) -> str | None:
        """Why the file at this vault path may not enter the snapshot (type, exclusion...); None if it may."""

    def reference(self, path: str) -> str | None:
        """If `references` lists this workspace path and the file exists: its path from the repository's root."""

    def references(self) -> frozenset[str]:
        """All that `reference` can give."""

    def lists(self, path: str) -> bool:
        """Whether an entry would select a note at this vault path. Here and below, the file need not exist."""

    def excludes(self, path: str) -> bool:
        """Whether `exclude`, in the audience's own manifest, matches this vault path."""

    def admits(self, path: str) -> bool:
        """Whether the audience's own manifest would let in an attachment at this vault path."""


@dataclass(frozen=True)
class Selection:
    """What one audience may see."""

    audience: Audience
    notes: tuple[Note, ...]
    """In navigation order."""
    reasons: Mapping[str, str]
    """For each note's vault path, the manifest entry that selects it."""
    exclude: tuple[str, ...]
    """The `exclude` entries of this audience's own manifest."""
    rules: Rules
    redirects: Mapping[str, str]
    """From a former vault path to that of one of the notes."""

    def agrees_with(self, other: "Selection") -> bool:
        """True only if the two differ in nothing but the text and properties of notes."""
        return (self.reasons is other.reasons or self.reasons == other.reasons) and self.rules.agrees_with(other.rules)

    def snippet_paths(self) -> set[str]:
        """The workspace paths of the included files that are not among the notes."""
        included = {path for note in self.notes if note.file.snippets or note.pointed for path in note.snippet_paths}
        return included and included - {note.file.path for note in self.notes}


@dataclass(frozen=True)
class Version:
    revision: str | None
    working_draft: bool


@dataclass(frozen=True)
class Vault:
    config: Config
    strict_line_breaks: bool
    """From the config, else from Obsidian's settings."""
    property_types: Mapping[str, str]
    """By folded name, from Obsidian: text, multitext, number, checkbox, date, datetime, tags or aliases."""
    paths: tuple[str, ...]
    """The vault path of every file that a link can name, selected or not. Sorted."""
    public: Selection
    internal: Selection
    areas: Areas
    """Those of the access file. If that cannot be read, one that holds every note and that nobody reads."""
    note_areas: Mapping[str, tuple[Area, ...]]
    """By vault path, for each internal note that is in some."""
    diagnostics: tuple[Diagnostic, ...]
    """A note that an error here kept from being read is in neither selection, but it is in `unreadable`."""
    unreadable: frozenset[str]
    """Vault paths of listed notes that could not be read. A link to one adds no second diagnostic."""
    stream_attachment: Callable[[str], Iterator[bytes]]
    """By vault path. Raises Refused if the file cannot be read, or is over the size limit."""
    read_base: Callable[[str], str]
    """The decoded text of a `.base` file, by vault path, even in `skip_folders`. Raises Refused likewise."""
    history: History
    version: Callable[[Selection, frozenset[str]], Version]
    """Of the snapshot made of this selection and these attachments and embedded bases (vault paths)."""
    with_snippets: Callable[[TextFile, Audience, tuple[Area, ...]], TextFile]
    """A text that is in no file yet, with the snippets that it may include for this audience, in these areas."""
    files: VaultFiles
    """What it was read from, for those who plan a change to it."""

    def areas_at(self, path: str) -> tuple[Area, ...]:
        """Those that a vault path is in, whether or not a note is there."""
        return self.note_areas.get(path) or (self.areas.at(*self.files.names(path)) if self.areas else ())

    def workspace_path(self, path: str) -> str:
        return path if self.config.content == "." else f"{self.config.content}/{path}"
