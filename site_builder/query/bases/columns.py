"""The properties that a view shows, sorts by or groups by. They are named, not written as expressions."""

from collections.abc import Sequence
from typing import NamedTuple

from site_builder.query.bases.attempts import attempted
from site_builder.query.bases.fields import Read
from site_builder.query.bases.file import section, setting
from site_builder.query.bases.language import BasesLanguage
from site_builder.query.errors import QueryError
from site_builder.query.run import Run
from site_builder.query.values import File, Value
from site_builder.source.yaml_nodes import Node

_SOURCES = {"note": "note", "property": "note", "file": "file", "formula": "formula"}
_FILE_TITLES = {
    "ctime": "created time",
    "mtime": "modified time",
    "ext": "file extension",
    "folder": "folder",
    "basename": "file base name",
    "fullname": "file full name",
    "file": "file",
}
_LINKED_FIELDS = ("name", "basename", "fullname")


class PropertyId(NamedTuple):
    source: str
    name: str

    @classmethod
    def of(cls, text: str) -> "PropertyId":
        prefix, dot, name = text.strip().partition(".")
        if dot and prefix in _SOURCES:
            return cls(_SOURCES[prefix], name)
        return cls("file", "file") if prefix == "file" else cls("note", text.strip())

    @property
    def key(self) -> tuple[str, str]:
        return self.source, self.name.casefold()


class Column(NamedTuple):
    id: PropertyId
    title: str
    read: Read
    line: int

    def values(self, files: Sequence[File], run: Run) -> list[Value]:
        run.spend(len(files))
        values, _ = attempted(self.read, files, self.line)
        for value in values:
            run.handle(value)
        return values

    def cells(self, files: Sequence[File], values: Sequence[Value]) -> Sequence[Value]:
        """A file's name is text to a formula or a sort, but shows as a link."""
        if self.id.source != "file" or self.id.name not in _LINKED_FIELDS:
            return values
        return [file.link("" if name == file.name else str(name)) for file, name in zip(files, values, strict=True)]


class Columns:
    def __init__(self, base: Node, language: BasesLanguage) -> None:
        self._language = language
        # The first versions of Bases kept the titles in a section of their own.
        titles = {name: node.text() for name, node in section(base, "display").items()}
        titles |= {name: setting(node, "displayName") for name, node in section(base, "properties").items()}
        self._titles = {PropertyId.of(name).key: title for name, title in titles.items() if title}

    def named(self, node: Node) -> Column:
        if not isinstance(node.value, str):
            raise QueryError("the name of a property is expected, such as `file.name` or `rating`", node.line)
        source, name = property_id = PropertyId.of(node.value)
        try:
            read, _ = self._language.reader(property_id)
        except QueryError as problem:
            raise QueryError(problem.message, problem.line or node.line) from None
        usual = _FILE_TITLES.get(name, f"file {name}") if source == "file" else name
        return Column(property_id, self._titles.get(property_id.key, usual), read, node.line)
