"""What follows a dot without brackets: the fields of files, dates, durations, texts, lists and objects."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from operator import attrgetter

from site_builder.query.bases.kinds import Properties, label, property_reader
from site_builder.query.bases.tags import as_tag
from site_builder.query.bases.times import UNIT_LENGTHS, in_unit
from site_builder.query.run import Run
from site_builder.query.values import Duration, File, Link, Record, Value, WebLink

Read = Callable[[File], Value]

_DATE_FIELDS = ("year", "month", "day", "hour", "minute", "second")


def _full_name(file: File) -> str:
    return file.path.rpartition("/")[2]


def _base_name(file: File) -> str:
    return _full_name(file).rpartition(".")[0] or file.name


def _tags(run: Run) -> Read:
    """As in Obsidian, only a note has tags."""
    read = run.facts.column("tags")
    return lambda file: [as_tag(f"#{tag}") for tag in read(file)] if file.extension == "md" else []


FILE_FIELDS: dict[str, Callable[[Run], Read]] = {
    "name": lambda _: attrgetter("name"),
    "basename": lambda _: _base_name,
    "fullname": lambda _: _full_name,
    "path": lambda _: attrgetter("path"),
    "folder": lambda _: lambda file: file.folder or "/",
    "ext": lambda _: attrgetter("extension"),
    "extension": lambda _: attrgetter("extension"),
    "file": lambda _: lambda file: file,
    "properties": lambda run: partial(Properties, run),
    "tags": _tags,
    "size": lambda run: run.facts.column("size"),
    "ctime": lambda run: run.facts.column("ctime"),
    "mtime": lambda run: run.facts.column("mtime"),
    "links": lambda run: run.facts.column("links"),
    "embeds": lambda run: run.facts.column("embeds"),
    "backlinks": lambda run: run.facts.column("backlinks"),
}


def field_reader(run: Run, name: str) -> Callable[[Value], Value]:
    """A link has the fields of its file, and a file also has its properties."""

    def read(owner: Value) -> Value:
        match owner:
            case None:
                return None
            case dict() | Record():
                return owner.get(name)
            case str() | list() if name == "length":
                return len(owner)
            case Link() | WebLink() if name == "length":
                return len(label(owner))
            case Link():
                return read(run.facts.file(owner.path)) if owner.path else None
            case File():
                return (FILE_FIELDS[name](run) if name in FILE_FIELDS else property_reader(run, name))(owner)
            case datetime() if name in _DATE_FIELDS:
                return int(getattr(owner, name))
            case datetime() if name == "millisecond":
                return owner.microsecond // 1000
            case Duration() | int() | float() if name in UNIT_LENGTHS:
                return in_unit(owner, name)
        raise TypeError

    return read
