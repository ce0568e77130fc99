"""The names, types and values of properties, in the published notes that one user may read."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock
from typing import Annotated

from cachetools import LRUCache
from msgspec import Meta, Struct

from reader_service.documents.library import Library
from reader_service.documents.scope import Scope
from reader_service.editing.vault_files import PublishedFiles
from site_builder.neutral import SCHEME, target_of
from site_builder.snapshot.model import Document, Span
from site_builder.snapshot.publications import Publication
from site_builder.source.names import fold
from site_builder.source.property_text import as_shown
from site_builder.source.property_types import property_types

LONGEST_TEXT = 200
MOST_NAMES = 1000
_MOST_VALUES = 30
_KEPT_VIEWS = 8
_LISTS = ("multitext", "tags", "aliases")
_OF_ONE_NOTE = ("title", "aliases", "permalink", "summary", "description")


class KnownProperty(Struct):
    name: str
    type: Annotated[str, Meta(description="text, list, number, checkbox, date or datetime.")]
    declared: Annotated[bool, Meta(description="The type is from `.obsidian/types.json`, not the one most used.")]


@dataclass
class _Use:
    spellings: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    values: Counter[str] = field(default_factory=Counter)


class PropertyUse:
    def __init__(self, library: Library, files: PublishedFiles) -> None:
        self._library, self._files = library, files
        self._declared = lru_cache(1)(self._read_types)
        self._counted: LRUCache[Hashable, dict[str, _Use]] = LRUCache(_KEPT_VIEWS)
        self._counting = Lock()

    def names(self, scope: Scope, own: Iterable[str]) -> list[KnownProperty]:
        """The most used first. Obsidian's settings name hidden notes' properties too, so they add only to `own`."""
        newest = self._library.published().newest
        declared, uses = self._declared(newest), self._uses(scope, newest)
        ranked = sorted(uses.items(), key=lambda entry: -entry[1].spellings.total())[:MOST_NAMES]
        names = {key: _commonest(use.spellings) for key, use in ranked}
        names |= {key: name for name in own if (key := fold(name)) in declared and key not in names}
        types = {key: declared.get(key) or _commonest(uses[key].types) or "text" for key in names}
        return [
            KnownProperty(name, "list" if types[key] in _LISTS else types[key], key in declared)
            for key, name in names.items()
        ]

    def values(self, scope: Scope, name: str, query: str) -> list[str]:
        """Those that start with the query come first, and then the most used."""
        use, wanted = self._uses(scope, self._library.published().newest).get(fold(name), _Use()), fold(query)
        places = {value: fold(as_shown(value)).find(wanted) for value, _ in use.values.most_common()}
        return sorted((v for v, place in places.items() if place >= 0), key=lambda v: places[v] > 0)[:_MOST_VALUES]

    def _read_types(self, publication: Publication) -> dict[str, str]:
        files = self._files.at(publication)
        return property_types(files) if files else {}

    def _uses(self, scope: Scope, publication: Publication) -> dict[str, _Use]:
        view = self._library.view(scope, publication.internal)
        with self._counting:
            if view.key not in self._counted:
                self._counted[view.key] = _count(view.documents.values())
            return self._counted[view.key]


def _commonest(counts: Counter[str]) -> str:
    return max(counts, key=counts.__getitem__, default="")


def _count(documents: Collection[Document]) -> dict[str, _Use]:
    """From the panels, which lack comments, and the path of the file that a pointer page shows."""
    uses = defaultdict[str, _Use](_Use)
    namesakes = Counter(fold(posixpath.basename(document.path)) for document in documents)

    def typed(span: Span) -> str:
        if not span.url.startswith(f"{SCHEME}:document/"):
            return span.text
        path = target_of(span.url).path
        file = posixpath.basename(path)
        name = (file if namesakes[fold(file)] == 1 else path).removesuffix(".md")
        return f"[[{name}]]" if name == span.text else f"[[{name}|{span.text}]]"

    for document in documents:
        for row in document.panel or ():
            if len(row.name) <= LONGEST_TEXT:
                use = uses[key := fold(row.name)]
                use.spellings[row.name] += 1
                use.types.update([row.type] if row.values else [])
                values = document.tags if row.type == "tags" else ("".join(map(typed, each)) for each in row.values)
                use.values.update(value for value in values if len(value) <= LONGEST_TEXT and key not in _OF_ONE_NOTE)
    return dict(uses)
