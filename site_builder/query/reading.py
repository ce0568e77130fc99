"""All that a query can ask of its audience's facts. Each question is recorded, so that an edit can be checked."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, tzinfo
from typing import Any, Literal, NamedTuple, Protocol

from site_builder.query.text_links import default_label
from site_builder.query.values import File, Link, Markup


class Field(NamedTuple):
    """An inline field, as typed: `name:: text`."""

    name: str
    text: Markup
    """Links that leave the audience are their labels alone, here and in every text of the facts."""


class Item(NamedTuple):
    """An item of a list in a note's body."""

    text: Markup
    """Its first paragraph, without the box or the block id."""
    status: str | None
    """For a task, the character in its box."""
    symbol: str
    """`-`, `1.`"""
    line: int
    """From 0, in the body as it is published. Frontmatter and comments do not count, or their length would show."""
    line_count: int
    parent: int | None
    """An index into the note's items."""
    block_id: str
    heading: str
    """The nearest one above it."""
    tags: list[str]
    links: list[Link]
    fields: list[Field]


ColumnName = Literal[
    "property",
    "properties",
    "field",
    "fields",
    "tags",
    "aliases",
    "links",
    "embeds",
    "backlinks",
    "items",
    "tasks",
    "size",
    "ctime",
    "mtime",
]
"""What each holds for a file:

property    the Value of the visible property that the key names in any letter case, typed as in Obsidian, or None
properties  a dict of them all, by name as typed
field       the Value that Dataview has under the key, from the visible properties and the inline fields, or None
fields      a dict of them all
tags        a list of texts without the `#`, from the properties and the body
aliases     a list of texts
links       a list of Link, from the visible properties and the body, embeds too; each target once
embeds      a list of Link
backlinks   a list of Link, to the documents whose `links` lead here
items       a list of ListItem, in the order of the text
tasks       those of them that are tasks
size        bytes
ctime       a datetime: the first commit
mtime       a datetime: the last commit
"""
Column = tuple[ColumnName, str]
Question = tuple[Literal["files", "documents", "folder", "tag", "file", "name", "anchor", "now", "today"], str, str]


class Facts(Protocol):
    """The table of one audience."""

    @property
    def zone(self) -> tzinfo: ...

    def column(self, column: Column) -> Mapping[File, Any]: ...

    def answer(self, question: Question) -> Any: ...


class Reading:
    def __init__(self, facts: Facts) -> None:
        self._facts, self.zone = facts, facts.zone
        self.questions: dict[Question, Any] = {}
        self.cells: dict[Column, set[File]] = {}
        self._readers: dict[Column, Callable[[File], Any]] = {}

    def column(self, name: ColumnName, key: str = "") -> Callable[[File], Any]:
        """A function from a file to its cell. Get it once, and call it for each row."""
        if known := self._readers.get(column := (name, key)):
            return known
        cells, record = self._facts.column(column), self.cells.setdefault(column, set()).add

        def read(file: File) -> Any:
            record(file)
            return cells[file]

        return self._readers.setdefault(column, read)

    def files(self) -> Sequence[File]:
        """The documents, and the attachments that are in the snapshot. By path, as are the lists below."""
        return self._list(("files", "", ""))

    def notes(self) -> Sequence[File]:
        return self._list(("documents", "", ""))

    def notes_in(self, folder: str) -> Sequence[File]:
        """At any depth. The empty folder is the root."""
        return self._list(("folder", folder, ""))

    def notes_tagged(self, tag: str) -> Sequence[File]:
        """With this tag, without its `#` and in any letter case, or with one below it."""
        return self._list(("tag", tag, ""))

    def file(self, path: str) -> File | None:
        """At exactly this vault path, such as a Link's."""
        found: File | None = self._ask(("file", path, ""))
        return found

    def link(self, target: str, origin: File | None, display: str = "", *, is_embed: bool = False) -> Link:
        """As `[[target]]` would lead from that note, or from the vault's root. It may end in `#Heading`."""
        name, _, fragment = (part.strip() for part in target.partition("#"))
        found: File | None = self._ask(("name", name, origin.folder if origin else "")) if name else origin
        label = default_label(name, fragment) or (found.name if found else "")
        return Link(found.path if found else "", label, display, fragment if found else "", is_embed)

    def anchor(self, path: str, fragment: str) -> str | None:
        """The id that a link's fragment means, or empty for the top of the page. None if the file is no document."""
        anchor: str | None = self._ask(("anchor", path, fragment))
        return anchor

    def now(self) -> datetime:
        moment: datetime = self._ask(("now", "", ""))
        return moment

    def today(self) -> datetime:
        day: datetime = self._ask(("today", "", ""))
        return day

    def lists(self) -> dict[Question, list[File]]:
        """Those that it has asked for."""
        return {question: answer for question, answer in self.questions.items() if isinstance(answer, list)}

    def documents_read(self) -> set[str]:
        files = set[File]().union(*self.cells.values(), *self.lists().values())
        return {file.path for file in files if file.extension in ("md", "base")}

    def day_used(self) -> str:
        """In ISO form, if the query has asked for the time. Otherwise empty."""
        moment = self.questions.get(("now", "", "")) or self.questions.get(("today", "", ""))
        return moment.date().isoformat() if moment else ""

    def _list(self, question: Question) -> Sequence[File]:
        files: Sequence[File] = self._ask(question)
        return files

    def _ask(self, question: Question) -> Any:
        if question not in self.questions:
            self.questions[question] = self._facts.answer(question)
        return self.questions[question]
