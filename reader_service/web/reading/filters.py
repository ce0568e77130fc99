"""The catalogue's filters, cached for as long as the library caches the visible documents."""

import weakref
from collections import Counter
from collections.abc import Mapping
from functools import cached_property

from reader_service.documents.visible import VisibleDocuments
from site_builder.outputs.tags import tag_names, tagged
from site_builder.snapshot.model import Document
from site_builder.source.names import folders_above

_CHOICES = 200


class Filters:
    def __init__(self, documents: Mapping[str, Document]) -> None:
        self._documents = documents

    @cached_property
    def folders(self) -> frozenset[str]:
        return frozenset(folder for path in self._documents for folder in folders_above(path))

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


class FiltersCache:
    def __init__(self) -> None:
        self._by_identity: dict[int, Filters] = {}

    def of(self, visible: VisibleDocuments) -> Filters:
        # Keyed by identity, since comparing would read every document. Each scope has its own object.
        if id(visible) not in self._by_identity:
            weakref.finalize(visible, self._by_identity.pop, id(visible), None)
            self._by_identity.setdefault(id(visible), Filters(visible.documents))
        return self._by_identity[id(visible)]
