"""A note as a query sees it: its own fields, and the implicit ones under `file`. Nothing is read until it is used."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cache
from operator import attrgetter
from typing import Any

from site_builder.query.dataview.literals import parse_date
from site_builder.query.dataview.semantics import as_text
from site_builder.query.dataview.tags import exact_tags, tags_with_parents
from site_builder.query.dates import is_day, start_of_day
from site_builder.query.reading import ColumnName
from site_builder.query.run import Run
from site_builder.query.values import File, Link, Markup, Record, Value, as_markdown

Reader = Callable[[File], Value]

_DAYS = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})"), re.compile(r"([0-9]{4})([0-9]{2})([0-9]{2})")


def is_page(file: File) -> bool:
    """A canvas or a base may be a document too, but Dataview knows only notes."""
    return file.extension == "md"


class Pages:
    """The readers of one run."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._file_readers: dict[str, Reader] = {}

    def reader(self, name: str, members: tuple[str, ...] = ()) -> tuple[Reader, int]:
        """Of `name.member.member`, with how many of the members it has taken."""
        if name != "file":
            return self.run.facts.column("field", name), 0
        if len(members) > 1 and members[0] == "frontmatter":
            read = self.run.facts.column("property", members[1])
            return cache(lambda file: _as_typed(read(file))), 2
        return (self.file_reader(members[0]), 1) if members else (lambda file: FileFields(self, file), 0)

    def file_reader(self, name: str) -> Reader:
        if name not in self._file_readers:
            self._file_readers[name] = _FILE_FIELDS[name](self) if name in _FILE_FIELDS else lambda _: None
        return self._file_readers[name]

    def linked(self, link: Link) -> "Page | None":
        file = self.run.facts.file(link.path) if link.path else None
        return Page(self, file) if file and is_page(file) else None


class _OfFile(Record):
    __slots__ = ("_file", "_pages")

    def __init__(self, pages: Pages, file: File) -> None:
        self._pages, self._file = pages, file

    @property
    def key(self) -> tuple[str]:
        return (self._file.path,)


class Page(_OfFile):
    __slots__ = ()

    def get(self, name: str) -> Value:
        return self._pages.reader(name)[0](self._file)

    def names(self) -> Iterable[str]:
        return dict.fromkeys(("file", *self._pages.run.facts.column("fields")(self._file)))


class FileFields(_OfFile):
    __slots__ = ()

    def get(self, name: str) -> Value:
        return self._pages.file_reader(name)(self._file)

    def names(self) -> Iterable[str]:
        return (name for name in _FILE_FIELDS if name != "day" or self.get(name))


def _column(name: ColumnName, convert: Callable[[Any], Value] | None = None) -> Callable[[Pages], Reader]:
    def reader(pages: Pages) -> Reader:
        read = pages.run.facts.column(name)
        return read if convert is None else cache(lambda file: convert(read(file)))

    return reader


def _day(pages: Pages) -> Reader:
    """From a field called `date` or `day`, or else from the name of the file."""
    fields, zone = [pages.run.facts.column("field", name) for name in ("date", "day")], pages.run.zone

    def within(text: str) -> datetime | None:
        match = _DAYS[0].search(text) or _DAYS[1].search(text)
        return parse_date("-".join(match.groups()), zone) if match else None

    def read(file: File) -> Value:
        for field in fields:
            value = field(file)
            value = value[0] if isinstance(value, list) and value else value
            if isinstance(value, Link):
                value = within(value.name) or within(value.display)
            if isinstance(value, datetime):
                return value
        return within(file.name)

    return read


def _as_typed(value: Value) -> Value:
    """In `file.frontmatter`, dates and links are still texts."""
    match value:
        case datetime():
            return value.date().isoformat() if is_day(value) else value.replace(tzinfo=None).isoformat()
        case Link():
            return Markup(f"[[{'|'.join(filter(None, (value.name, value.display)))}]]", as_markdown(as_text(value, "")))
        case list():
            return list(map(_as_typed, value))
        case dict():
            return {name: _as_typed(item) for name, item in value.items()}
    return value


_FILE_FIELDS: dict[str, Callable[[Pages], Reader]] = {
    "path": lambda _: attrgetter("path"),
    "folder": lambda _: attrgetter("folder"),
    "name": lambda _: attrgetter("name"),
    "link": lambda _: File.link,
    "outlinks": _column("links"),
    "inlinks": _column("backlinks"),
    "etags": _column("tags", lambda names: exact_tags(tuple(names))),
    "tags": _column("tags", lambda names: tags_with_parents(tuple(names))),
    "aliases": _column("aliases"),
    "lists": _column("items"),
    "tasks": _column("tasks"),
    "ctime": _column("ctime"),
    "cday": _column("ctime", start_of_day),
    "mtime": _column("mtime"),
    "mday": _column("mtime", start_of_day),
    "size": _column("size"),
    # Bookmarks belong to one person's Obsidian, not to the vault's content.
    "starred": lambda _: lambda _: False,
    "frontmatter": _column("properties", _as_typed),
    "ext": lambda _: attrgetter("extension"),
    "day": _day,
}
