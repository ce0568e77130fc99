"""What is worked out from a shelf, kept as long as the library keeps that shelf. A withdrawal makes a new shelf."""

import weakref
from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from reader_service.documents.view import Shelf
from reader_service.web.folders import Folders
from site_builder.outputs.tags import tag_names, tagged
from site_builder.snapshot.model import Document

_CHOICES = 200


class Memory:
    def __init__(self, documents: Mapping[str, Document]) -> None:
        self._documents = documents

    @cached_property
    def folders(self) -> Folders:
        return Folders(self._documents.values())

    @cached_property
    def choices(self) -> dict[str, list[str]]:
        """For each filter of the catalogue, its commonest values."""
        documents = self._documents.values()
        names = tag_names(documents)
        counts = {
            "type": Counter(document.type for document in documents if document.type),
            "status": Counter(document.status for document in documents if document.status),
            "tag": Counter({names[key]: len(members) for key, members in tagged(documents).items()}),
        }
        return {name: sorted(dict(count.most_common(_CHOICES)), key=str.casefold) for name, count in counts.items()}


class Memories:
    def __init__(self) -> None:
        self._by_shelf: dict[int, Memory] = {}

    def of(self, shelf: Shelf) -> Memory:
        # By identity, since comparing two shelves would cost as much as the vault is large.
        if id(shelf) not in self._by_shelf:
            weakref.finalize(shelf, self._by_shelf.pop, id(shelf), None)
            self._by_shelf.setdefault(id(shelf), Memory(shelf.documents))
        return self._by_shelf[id(shelf)]
