"""Reads files as text with properties. When a workspace is read again, only those that changed are decoded."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.source.config import Limits
from site_builder.source.frontmatter import read_note
from site_builder.source.model import Properties, TextFile
from site_builder.source.tree import Tree


class NoteText(NamedTuple):
    file: TextFile
    properties: Properties


class Wanted(NamedTuple):
    real: str
    """The tree path to read."""
    shown: str
    """The workspace path to report."""


class _Cached(NamedTuple):
    blob: str
    text: NoteText


class Texts:
    """Keeps the last version that was read of each file, while the tree has that file. Threads may share one."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._cached: dict[Wanted, _Cached] = {}
        self.known: Mapping[str, Properties] = {}
        """What `properties` gave in another process."""

    def properties(self) -> dict[str, Properties]:
        """Of each file that it keeps, by the SHA-256 of the bytes."""
        return {text.file.sha256: text.properties for _, text in self._cached.copy().values()}

    def read(self, wanted: Mapping[str, Wanted], tree: Tree) -> dict[str, NoteText | Refused]:
        cached = {file: known for file in wanted.values() if (known := self._cached.get(file))}
        unchanged = {
            file for file, known in cached.items() if known.blob and known.blob == tree.entries[file.real].blob
        }
        contents = self._contents(wanted, unchanged, tree)
        texts: dict[str, NoteText | Refused] = {}
        for key, file in wanted.items():
            try:
                if file not in unchanged:
                    text = self._decode(file, contents.get(file.real), cached.get(file))
                    self._cached[file] = cached[file] = _Cached(tree.entries[file.real].blob, text)
                texts[key] = cached[file].text
            except Refused as refused:
                texts[key] = refused
        return texts

    def keep_only(self, tree: Tree) -> None:
        self._cached = {file: known for file, known in self._cached.copy().items() if file.real in tree.entries}

    def _contents(
        self, wanted: Mapping[str, Wanted], unchanged: Container[Wanted], tree: Tree
    ) -> dict[str, bytes | Diagnostic]:
        paths = (file.real for file in wanted.values() if file not in unchanged)
        return tree.read_all(path for path in paths if tree.size(path) <= self._limits.note_bytes)

    def _decode(self, file: Wanted, data: bytes | Diagnostic | None, known: _Cached | None) -> NoteText:
        if data is None:
            limit = f"{self._limits.note_bytes:,} bytes ([limits] note_bytes)"
            data = error("too_large", f"This note is over {limit}. Split it, or raise the limit.", file.shown)
        if isinstance(data, Diagnostic):
            raise Refused(data)
        if known and known.text.file.data == data:
            return known.text
        return NoteText(*read_note(data, file.shown, self._limits, self.known))
