"""What may follow `[[`: the notes that readers have now, and after a `#` their headings."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from site_builder.diagnostics import Refused
from site_builder.links.names import Names
from site_builder.markdown.model import Options
from site_builder.markdown.parser import parse
from site_builder.snapshot.model import Document
from site_builder.snapshot.publications import Publication
from site_builder.source.frontmatter import split_frontmatter
from site_builder.source.model import Vault
from site_builder.source.names import fold

_MOST = 30
_KEPT_SCOPES = 4
_ENDS_A_LINK = re.compile(r"(?:[#|^\[\]\\\s]|%%)+")


class Completion(Struct):
    link: Annotated[str, Meta(description="What goes between `[[` and `]]`.")]
    label: str
    detail: str


class Completions:
    def __init__(self, library: Library, options: Options, vault_of: Callable[[Scope, Publication], Vault]) -> None:
        self._library, self._options = library, options
        # Every file counts, since a name can lead to one that is not published.
        self._names = lru_cache(_KEPT_SCOPES)(lambda scope, publication: Names(vault_of(scope, publication).paths))

    def find(self, scope: Scope, path: str, query: str, markdown: str) -> list[Completion]:
        """`markdown` is the text of the note at `path`, for a query that starts with `#`."""
        name, wants_heading, heading = query.partition("#")
        if wants_heading and not name.strip():
            return _headings("", self._own_headings(markdown), heading)
        newest = self._library.published().newest
        view = self._library.view(scope, newest.internal)
        names, folder = self._names(scope, newest), posixpath.dirname(path)
        matches = _matching(view.documents.values(), name)
        if not wants_heading:
            return [_note(document, alias, _shortest(document, names, folder)) for document, alias in matches]
        found = names.find(name.strip(), folder, folder_first=False)
        found = found if found and view.may_read(found.path) else None
        document = view.whole.documents.get(found.path) if found else next((match for match, _ in matches), None)
        if document is None:
            return []
        sections = ((section.title, section.level) for section in document.sections)
        return _headings(_shortest(document, names, folder), sections, heading)

    def _own_headings(self, markdown: str) -> list[tuple[str, int]]:
        try:
            body = split_frontmatter(markdown).body
        except Refused:
            return []
        return [(heading.title, heading.level) for heading in parse(body, self._options).headings]


def _matching(documents: Iterable[Document], query: str) -> list[tuple[Document, str]]:
    """Best first, each with the alias that matched, if it was an alias."""
    ranked = [(best, document) for document in documents if (best := min(_ranks(document, query), default=None))]
    ranked.sort(key=lambda entry: entry[0][0])
    return [(document, alias) for (_, alias), document in ranked[:_MOST]]


def _ranks(document: Document, query: str) -> Iterator[tuple[int, str]]:
    wanted, path = fold(query.strip()), document.path.removesuffix(".md")
    own = [(posixpath.basename(path), ""), (document.title, "")]
    for name, alias in [*own, *((alias, alias) for alias in document.aliases)]:
        folded = fold(name)
        tests = (folded == wanted, folded.startswith(wanted), wanted in folded)
        if any(tests):
            yield tests.index(True), alias
    if all(word in fold(f"{path} {document.title}") for word in wanted.split()):
        yield 3, ""


def _shortest(document: Document, names: Names, folder: str) -> str:
    parts = document.path.removesuffix(".md").split("/")
    for start in reversed(range(len(parts))):
        name = "/".join(parts[start:])
        found = names.find(name, folder, folder_first=False)
        if found and found.path == document.path and not found.rival:
            return name
    return document.path


def _note(document: Document, alias: str, name: str) -> Completion:
    link = f"{name}|{alias}" if alias and "]" not in alias else name
    return Completion(link, alias or document.title, document.path.removesuffix(".md"))


def _headings(name: str, headings: Iterable[tuple[str, int]], query: str) -> list[Completion]:
    found = [
        Completion(f"{name}#{linkable}", title, f"H{level}")
        for title, level in headings
        if fold(query.strip()) in fold(title) and (linkable := _ENDS_A_LINK.sub(" ", title).strip())
    ]
    return found[:_MOST]
